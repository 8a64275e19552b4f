configs:
- config_name: default
  description: manifest 7a77e1caf94b9013
  data_files:
  - split: "train"
    path: "samples-[0-9][0-9][0-9][0-9][0-9].tar"
dataset_info:
  features:
  - name: frames.npy
    dtype:
      array2_d:
        shape: [3, 13]
        dtype: uint8
  - name: json
    struct:
    - {name: index, dtype: int64}
    - {name: rule, dtype: string}
    - {name: density, dtype: float64}
    - {name: died, dtype: int64}
    - {name: cycle_start, dtype: int64}
    - {name: period, dtype: int64}
    - {name: population, sequence: int64}
  - {name: __key__, dtype: string}
  - {name: __url__, dtype: string}
# <!-- Written by cellwarp, which replaces it only while it is unedited: 988485f2fb8ef4b1 -->

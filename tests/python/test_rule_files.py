"""Rule files, wherever the package takes a rule."""

import os
import pickle
from pathlib import Path

import numpy as np
import pytest

import cellwarp

CELLS = np.eye(5, dtype=np.uint8)


def write(path, result):
    """State 1 becomes `result`."""
    table = "n_states:4\nneighborhood:vonNeumann\nsymmetries:none\n"
    table += "".join(f"var {name}={{0,1,2,3}}\n" for name in "abcd")
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"@RULE Shift\n@TABLE\n{table}1,a,b,c,d,{result}\n")
    os.utime(path, (0, 0))
    return path


@pytest.mark.parametrize("run", [cellwarp.step, cellwarp.trajectory])
@pytest.mark.parametrize(("rule", "states"), [("LifeHistory", 7), ("BriansBrain", 3)])
def test_bools_cannot_hold_more_than_two_states(run, rule, states):
    with pytest.raises(ValueError, match=f"{states} states, but bool can hold only 2"):
        run(CELLS.astype(bool), rule)


def test_step_notices_an_edit_and_a_file_that_comes_first(tmp_path):
    folders = [tmp_path / "first", tmp_path / "second"]
    folders[0].mkdir()
    for folder, result in [(folders[1], 2), (folders[1], 3), (folders[0], 2)]:
        file = write(folder / "Shift.rule", result)
        for rule in ("Shift", file, str(file)):
            assert (cellwarp.step(CELLS, rule, rule_path=folders) == CELLS * result).all()
    both = cellwarp.step(np.stack([CELLS] * 2), [folder / "Shift.rule" for folder in folders])
    assert both.max(axis=(1, 2)).tolist() == [2, 3]
    file.unlink()
    with pytest.raises(ValueError, match="no such file"):
        cellwarp.step(CELLS, file)
    with pytest.raises(ValueError, match="rule_path"):
        cellwarp.step(CELLS, rule_path=tmp_path / "none")


def test_worlds_and_regions(tmp_path):
    file = write(tmp_path / "Shift.rule", 2)
    region = cellwarp.Region((0, 0, 3, 3), file)
    for rule, options in [("Shift", {"rule_path": tmp_path}), ("/2/4", {"regions": [region]})]:
        world = cellwarp.World.from_numpy(CELLS, rule, **options)
        world.save(tmp_path / "saved.rle")
        world = cellwarp.World.parse((tmp_path / "saved.rle").read_text())
        world.step(2)
        assert world.to_numpy()[4, 4] == 2


def test_samples_keep_the_table_that_they_began_with(tmp_path):
    file = write(tmp_path / "Shift.rule", 3)
    samples = cellwarp.Samples(6, rule="Shift", rule_path=tmp_path)
    file.unlink()
    batch = pickle.loads(pickle.dumps(samples)).take(2)
    assert batch["rule"] == ["Shift"] * 2
    before, after = batch["frames"][:, 0], batch["frames"][:, 1]
    assert (after == np.where(before == 1, 3, before)).all()


def test_a_stored_dataset_with_a_table_is_read():
    dataset = cellwarp.Dataset(Path(__file__).parents[1] / "data/dataset-v3")
    sample, tables = dataset[0], dataset.manifest["parameters"]["tables"]
    assert (cellwarp.step(sample["frames"][0], tables[sample["rule"]]) == sample["frames"][1]).all()


def test_a_notebook_shows_the_rules_colours(tmp_path):
    file = write(tmp_path / "Shift.rule", 2)
    file.write_text(file.read_text() + "@COLORS\n0 1 2 3\n1 200 100 50\n")
    palette = cellwarp.World.from_numpy(CELLS, file)._repr_png_().partition(b"PLTE")[2]
    assert list(palette[:6]) == [1, 2, 3, 200, 100, 50]

"""Plain programs that the benchmarks compare cellwarp with."""

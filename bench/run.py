"""Prints the benchmark tables of docs/performance.md, as Markdown."""

import argparse
from collections.abc import Callable
from pathlib import Path

import algebra_tables
import ant_tables
import auto_tables
import batch_tables
import compiled_tables
import dataset_tables
import family_tables
import frame_tables
import info_tables
import life_tables
import ltl_tables
import mpi_tables
import page_tables
import plane_tables
import scaling_tables
import search_tables
import stats_tables
import stream_tables
import survey_tables
import table_tables
from measuring import Bench, output_of


def wgsl(bench: Bench) -> None:
    import wgsl_tables  # only this table needs wgpu

    wgsl_tables.table(bench)


TABLES: dict[str, Callable[[Bench], None]] = {
    "life": life_tables.life,
    "threads": life_tables.threads,
    "classic": life_tables.classic,
    "frames": frame_tables.frames,
    "auto": auto_tables.auto,
    "stats": stats_tables.stats,
    "families": family_tables.families,
    "batches": batch_tables.batches,
    "other-batches": batch_tables.other_batches,
    "elementary": batch_tables.elementary_on_cpu,
    "step": batch_tables.step_on_cpu,
    "step-cuda": batch_tables.step_on_cuda,
    "step-compiled": compiled_tables.step_compiled,
    "plane": plane_tables.plane,
    "plane-held-out": plane_tables.held_out,
    "plane-breeders": plane_tables.breeders,
    "plane-threads": plane_tables.threads,
    "streams": stream_tables.streams,
    "algebra": algebra_tables.algebra,
    "info": info_tables.info,
    "search": search_tables.search,
    "survey": survey_tables.survey,
    "tables": table_tables.tables,
    "ltl": ltl_tables.ltl,
    "ltl-cuda": ltl_tables.gpu,
    "dataset": dataset_tables.dataset,
    "ants": ant_tables.census,
    "ant-studies": ant_tables.studies,
    "ant-short": ant_tables.short_proofs,
    "ant-lattices": ant_tables.lattices,
    "ant-lanes": ant_tables.lanes,
    "scaling": scaling_tables.scaling,
    "mpi": mpi_tables.mpi,
    "wgsl": wgsl,
    "page": page_tables.table,
}
PEER_HELP = "steps a {side}² soup for {generations}, and prints cell updates a second last"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"among {', '.join(TABLES)}; all by default")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--rounds", type=int, default=3, help="each figure is their median")
    parser.add_argument("--quick", action="store_true", help="only the smaller sizes")
    parser.add_argument("--cpu-peer", metavar="COMMAND", help=PEER_HELP)
    parser.add_argument("--gpu-peer", metavar="COMMAND", help=PEER_HELP)
    parser.add_argument("--ltl-peer", metavar="COMMAND", help="as --gpu-peer, with a {range} too")
    parser.add_argument("--search-peer", metavar="COMMAND", help=search_tables.PEER_HELP)
    parser.add_argument(
        "--stream-pattern",
        nargs=2,
        action="append",
        metavar=("FILE", "POWER"),
        help=stream_tables.PATTERN_HELP,
    )
    parser.add_argument("--stream-peer", metavar="COMMAND", help=stream_tables.PEER_HELP)
    parser.add_argument(
        "--golly", type=Path, default=Path("/usr/share/golly"), help="has Patterns and Rules"
    )
    given = parser.parse_args()
    for name in given.tables:
        if name not in TABLES:
            parser.error(f"there is no table {name!r}")
    bench = Bench(
        given.build,
        given.rounds,
        given.quick,
        given.cpu_peer,
        given.gpu_peer,
        given.golly,
        given.ltl_peer,
        given.search_peer,
        given.stream_pattern,
        given.stream_peer,
    )
    print(output_of([str(bench.build / "cellwarp"), "devices"]), end="")
    for name in given.tables or [name for name in TABLES if name != "ltl-cuda"]:  # "ltl" has it
        TABLES[name](bench)


if __name__ == "__main__":
    main()

"""StreamLife beside HashLife and `auto`, on patterns that the caller brings."""

import shlex
from functools import partial

from measuring import Bench, print_header, print_row, seconds_text
from plane_tables import cost_of, title_of

PATTERN_HELP = "a pattern with streams, to be stepped 2^POWER generations; repeatable"
PEER_HELP = "steps the pattern in {file} 2^{power} generations"


def seconds_of(*command: object) -> float:
    return cost_of(*command).seconds


def streams(bench: Bench) -> None:
    title = "Streams that pass each other, on one core"
    if not bench.stream_patterns:
        print(f"\n{title}: skipped, no --stream-pattern")
        return
    engines = ("streamlife", "auto", "hashlife")
    peer = bench.stream_peer
    columns = [f"`{engine}`" for engine in engines] + ["peer"] * bool(peer)
    print_header(title, "pattern, generations", *columns)
    for file, power in bench.stream_patterns:
        generations = 2 ** int(power)
        run = (bench.build / "cellwarp", "run", file, "-g", generations, "--threads", 1)
        timed = [partial(seconds_of, *run, "--device", "cpu", "--engine", e) for e in engines]
        if peer:
            words = [word.format(file=file, power=power) for word in shlex.split(peer)]
            timed.append(partial(seconds_of, *words))
        print_row(title_of(file, generations), *map(seconds_text, bench.interleaved(*timed)))

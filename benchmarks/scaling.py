"""Time and memory of `tag` from one million tokens to ten million."""

from benchmarks.harness import Bench, command, speed_header, speed_row, tokens_in


def run(bench: Bench) -> None:
    speed_header()
    small, large = bench.text(1_000_000), bench.text(10_000_000)
    speed_row("one core", tokens_in(small), command("tag", small, cores=1))
    for path in (small, large):
        speed_row("all cores", tokens_in(path), command("tag", path))

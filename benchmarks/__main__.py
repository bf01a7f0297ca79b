"""python -m benchmarks --data DIR [NAME...]"""

import argparse
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Bench

NAMES = [
    file.stem
    for file in sorted(Path(__file__).parent.glob("[a-z]*.py"))
    if "\ndef run(bench: Bench) " in file.read_text()
]

parser = argparse.ArgumentParser(description="Run the benchmarks, and print Markdown tables.")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of {', '.join(NAMES)}")
parser.add_argument("--data", type=Path, required=True, help="holds conll2001/, masc/ and craft/")
parser.add_argument("--scratch", type=Path, help="keeps inputs and models between runs")
parser.add_argument("--quick", action="store_true", help="fewer rounds, and a sample for TiMBL")
parser.add_argument("--model", action="append", default=[], help="for `accuracy` to score")
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(NAMES):
    parser.error(f"there is no benchmark {', '.join(unknown)}")

with tempfile.TemporaryDirectory() as temporary:
    scratch = (arguments.scratch or Path(temporary)).resolve()
    scratch.mkdir(exist_ok=True)
    for name in arguments.names or NAMES:
        print(f"\n## {name}", flush=True)
        import_module(f"benchmarks.{name}").run(
            Bench(arguments.data.resolve(), scratch, arguments.quick, arguments.model)
        )

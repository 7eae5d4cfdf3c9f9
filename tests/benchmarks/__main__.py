"""`python -m tests.benchmarks [TABLE ...]` prints the measured tables of docs/, and with --write puts them there."""

import argparse
import re
import sys

import pytest
from threadpoolctl import threadpool_limits

from tests.benchmarks import any_digits, boards, commands, digits, fits, imputation, other_hosts, solvers
from tests.datasets import ROOT

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
parser.add_argument("tables", nargs="*", metavar="TABLE")
parser.add_argument("--pythons", nargs="+", default=[sys.executable], help="the interpreters for the features table")
parser.add_argument("--write", action="store_true")
arguments = parser.parse_args()
tables = {
    "real": fits.real,
    "untuned": fits.untuned,
    "generated": fits.generated,
    "shapes": fits.shapes,
    "any-digits": any_digits.any_digits,
    "solvers": solvers.solvers,
    "processes": commands.processes,
    "large-files": commands.large_files,
    "features": lambda: other_hosts.features(arguments.pythons),
    "single-file": other_hosts.single_file,
    "digits": digits.digits,
    "imputation": imputation.imputation,
    "monitor": boards.monitor,
    "endurance": boards.endurance,
    "pca-on-a-board": boards.pca,
}
if not set(arguments.tables) <= set(tables):
    parser.error("the tables are " + ", ".join(tables))
threadpool_limits(1)  # idle threads of the compiled peers would spin, and slow whatever is timed next
for name in arguments.tables or tables:
    try:
        table = tables[name]()
    except pytest.skip.Exception as absence:
        print(f"{name} is left out: {absence}\n")
        continue
    print(table, end="\n\n", flush=True)
    if arguments.write:
        (page,) = (path for path in ROOT.glob("docs/*.md") if f"benchmarks {name} -->" in path.read_text("utf-8"))
        place = rf"(?s)(<!-- python -m tests.benchmarks {name} -->\n).*?(<!-- end -->)"
        page.write_text(re.sub(place, rf"\1\n{table}\n\n\2", page.read_text(encoding="utf-8")), encoding="utf-8")

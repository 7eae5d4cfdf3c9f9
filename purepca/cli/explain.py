"""`purepca explain`: the algorithm, step by step, on the user's own table."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from .data import Data
from .options import add_file, add_model, model_for
from .outputs import Outputs
from .terminal import notice, show


def add_options(parser: ArgumentParser) -> None:
    add_file(parser)
    add_model(parser, solver="jacobi")
    parser.add_argument("--html", metavar="OUT.html", help="write the lesson as a page (needs the plot extra)")


def groups_and_names(labels: list[list[str]], args: Namespace) -> tuple[list[str] | None, list[str] | None]:
    """The first --label colours the rows, and the most varied label column names them."""
    return labels[0] if args.label else None, max(labels, key=lambda cells: len(set(cells)), default=None)


def run(args: Namespace) -> None:
    outputs = Outputs([args.file], {"--html": args.html})
    if args.html is None:
        from ..explain import lesson
    else:
        from ..plots import lesson_page
    missing = "keep" if args.missing == "drop" else args.missing  # the fit drops the rows, so that it can count them
    with outputs, Data(args, missing) as data:
        data.check_size()
        rows, labels = data.held()
        groups, names = groups_and_names(labels, args)
        model = model_for(args).fit(rows, sample_weight=rows.weights)
        if args.html is None:
            encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
            text = lesson(model, rows, rows.weights, names=names, encoding=encoding)
        else:
            title = Path(data.name).name
            outputs.writer("--html")(lesson_page(model, rows, title, rows.weights, groups=groups, names=names))
    if args.html is None:
        show("\n".join(data.describe()) + "\n\n" + text)
    else:
        for line in data.describe():
            notice(line)

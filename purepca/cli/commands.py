"""Every command but `fit`. Each imports its part of the library when it runs."""

from __future__ import annotations

from argparse import Namespace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from ..model.pca import PCA
from ..tables.columns import NOT_CHOSEN
from ..tables.selection import fold, listing
from .data import Data, read_file
from .outputs import Outputs
from .terminal import notice, show


def transform(args: Namespace) -> None:
    from ..analysis import varimax
    from .scoring import Outliers, score

    with Outputs([args.model, args.file], {"--output": args.output}) as outputs:
        model = read_file(args.model, PCA.from_json)
        model.missing = args.missing or model.missing
        outliers = Outliers(model, args.outliers, fitted_rows=False) if args.outliers else None
        with Data(args, model.missing, match=getattr(model, "feature_names_in_", None)) as data:
            data.require_width(model.n_features_in_, "model")
            score(model, data, outputs.writer("--output"), varimax(model) if args.varimax else None, outliers)
    if list(map(fold, data.table.columns)) != list(map(fold, getattr(model, "feature_names_in_", ()))):
        notice(f"the model's columns were taken in order, not by name: {listing(data.table.columns)}")
    left_out = [name for name, reason in data.table.unused.items() if reason == NOT_CHOSEN]
    if left_out:
        notice(f"not in the model, so left out (--label keeps a column): {listing(left_out)}")
    for note in data.table.notes + ([outliers.headline()] if outliers else []):
        notice(note)


def verify(args: Namespace) -> int:
    from .proving import verify_file

    with Outputs([args.certificate, args.file], {}):
        return verify_file(args)


def explain(args: Namespace) -> None:
    from .fit import model_for

    outputs = Outputs([args.file], {"--html": args.html})
    if args.html is None:
        from ..explain import lesson
    else:
        from ..plots import lesson_page
    with outputs, Data(args, args.missing) as data:
        data.check_size()
        rows = data.held()[0]
        model = model_for(args).fit(rows)
        if args.html is None:
            text = lesson(model, rows)
        else:
            outputs.writer("--html")(lesson_page(model, rows, title=Path(data.name).name))
    if args.html is None:
        show("\n".join(data.describe()) + "\n\n" + text.rstrip("\n"))
    else:
        for line in data.describe():
            notice(line)


def prove(argv: list[str]) -> int:
    if find_spec("sympy") is None:
        raise ImportError('the proofs need sympy: run pip install ".[proofs]" in a clone of purepca')
    # The wheel holds them as purepca.proofs; in a checkout they lie beside the package.
    package = "purepca.proofs" if find_spec("purepca.proofs") else "proofs"
    return int(import_module(package + ".command").main(argv) or 0)


def export(args: Namespace) -> None:
    from ..export import export

    with Outputs([args.model], {"--output": args.output}) as outputs:
        outputs.writer("--output")(export(read_file(args.model, PCA.from_json), args.to))


def bundle(args: Namespace) -> None:
    from ..export.bundle import bundle

    with Outputs([], {"--output": args.output}) as outputs:
        outputs.writer("--output")(bundle())

"""`purepca prove`: check a derivation in Markdown, or those that purepca rests on."""

from __future__ import annotations

import difflib
import json
from argparse import ArgumentParser, Namespace
from collections import Counter
from functools import partial
from pathlib import Path
from textwrap import fill, shorten

from ..proofs import book, report
from ..proofs.checker import Checker
from ..proofs.reader.document import Assumption
from ..proofs.reader.tokens import ReadError
from ..proofs.verdicts import SECONDS, Judge, Verdict


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="FILE.md | NAME",
        help="a derivation, or a theorem of the book (default: all of them)",
    )
    parser.add_argument("--json", action="store_true", help="print the verdicts as JSON")
    parser.add_argument(
        "--seconds",
        type=float,
        default=SECONDS,
        metavar="S",
        help="the time for one step of a file (default: %(default)g)",
    )


def run(args: Namespace) -> int:
    if not 0 < args.seconds < float("inf"):
        raise ValueError(f"--seconds must be a positive number, not {args.seconds}")
    known = report.names()
    files = [name for name in args.names if name not in known and (Path(name).suffix or Path(name).exists())]
    for name in args.names:
        if name not in files and name not in known:
            close = [other for other in known if name in other] or difflib.get_close_matches(name, known)
            hint = f"did you mean {' or '.join(close[:4])}?" if close else "`purepca prove` lists the theorems"
            raise ValueError(f"no file or theorem is called {name!r}; {hint}")
    if files and len(files) < len(args.names):
        raise ValueError("give files or names of theorems, but not both")
    return 0 if (_check_files(files, args) if files else _check_book(args)) else 1


def _show(step: Verdict, place: str) -> None:
    print(f"{place}{step.verdict:<9}  {shorten(step.step, 200, placeholder=' …')}", flush=True)
    example = str(step.counterexample or "")
    for note in f"for {example}" * bool(example), step.reason, f"rests on {', '.join(step.axioms)}" * bool(step.axioms):
        if note:
            print(" " * (len(place) + 11) + note)


def _show_reading(file: str, assumption: Assumption) -> None:
    for fact in assumption.facts:
        print(f"{file}:{assumption.line}: assumed    {fact}")
    for remark in assumption.remarks:
        if remark.words:
            print(f"{file}:{assumption.line}: not read   {remark.words}")


def _check_files(files: list[str], args: Namespace) -> bool:
    checkers = {file: _checked(file, args) for file in files}
    steps = [(file, step) for file, checker in checkers.items() for step in checker.verdicts]
    if args.json:
        print(json.dumps([{"file": file, **report.record(step)} for file, step in steps], indent=2))
    else:
        counts = Counter(step.verdict for _, step in steps)
        print(", ".join(f"{counts[verdict]} {verdict}" for verdict in ("proved", "false", "undecided")))
    return all(checker.holds for checker in checkers.values())


def _checked(file: str, args: Namespace) -> Checker:
    checker = Checker(Judge(book.theorem, args.seconds), None if args.json else partial(_show_reading, file))
    try:
        for step in checker.run(Path(file).read_text(encoding="utf-8-sig")):
            if not args.json:
                _show(step, f"{file}:{step.line}: ")
    except ReadError as error:
        raise ValueError(f"{file}, {error}") from None
    except UnicodeDecodeError:
        raise ValueError(f"{file} is not UTF-8 text: save it as that") from None
    if not checker.verdicts and not checker.sections:
        raise ValueError(f"{file} has no step to check: write each in a display, between $$ and $$")
    return checker


def _check_book(args: Namespace) -> bool:
    results = []
    for name in args.names or report.names():
        results.append(report.result(name))
        if not args.json:
            (_show_in_full if args.names else _show_in_brief)(results[-1])
    if args.json:
        records = [{**each._asdict(), "steps": list(map(report.record, each.steps))} for each in results]
        print(json.dumps(records, indent=2))
    elif not args.names:
        claims = [each for each in results if each.scope != "axiom"]
        scopes = Counter(each.scope for each in claims if each.holds)
        counts = ", ".join(f"{count} {scope}" for scope, count in scopes.most_common())
        print(f"\n{sum(scopes.values())} of {len(claims)} claims hold: {counts}. Name one to see its steps.")
    return all(each.holds for each in results)


def _show_in_brief(result: report.Result) -> None:
    verdict = "" if result.scope == "axiom" else f"{'holds' if result.holds else 'FAILS'}  {', '.join(result.axioms)}"
    print(f"{result.name:<26}{result.scope:<16}{verdict}".rstrip(), flush=True)


def _show_in_full(result: report.Result) -> None:
    text = book.section(result.name) if result.name in book.names() else fill(result.statement, 120)
    print(f"{result.name} ({result.scope})\n\n{text}\n")
    for step in result.steps:
        _show(step, "")
    print("\n" + "".join(f"Runs {function}\n" for function in result.code), end="")
    print(f"{'Holds' if result.holds else 'Fails'}. Axioms: {', '.join(result.axioms) or 'none'}.")

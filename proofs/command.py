"""`python -m proofs` and `purepca prove`."""

from __future__ import annotations

import argparse
import difflib
import json
from collections import Counter
from collections.abc import Sequence

from . import terminal
from .claims import Verdict, paragraphs
from .topics import all_claims, catalogue


def record(verdict: Verdict) -> dict[str, object]:
    hypotheses = [f"{fact} ({why})" if why else str(fact) for fact, why in verdict.proof.hypotheses]
    return {
        "name": verdict.claim.name,
        "statement": verdict.statement,
        "scope": verdict.scope,
        "assumes": verdict.trusts + hypotheses,
        "code": verdict.proof.code,
        "holds": verdict.holds,
    }


def _list_all() -> list[Verdict]:
    verdicts = []
    width = max(map(len, all_claims()))
    for topic, claims in catalogue().items():
        print(paragraphs(topic)[0].rstrip("."))
        for claim in claims:
            verdicts.append(claim.check())
            print(terminal.in_brief(verdicts[-1], width), flush=True)
    scopes = Counter(verdict.scope for verdict in verdicts if verdict.holds)
    counts = ", ".join(f"{count} {scope}" for scope, count in scopes.most_common())
    print(f"\n{sum(scopes.values())} of {len(verdicts)} claims hold: {counts}. Name one to see its steps.")
    return verdicts


def main(argv: Sequence[str] | None = None, prog: str = "purepca prove") -> int:
    """Returns 0 if every claim asked for holds, 1 if one fails, and 2 for bad usage."""
    parser = argparse.ArgumentParser(prog=prog, description="Check the derivations behind purepca.")
    parser.add_argument("names", nargs="*", metavar="NAME", help="show this claim step by step (default: list all)")
    parser.add_argument("--json", action="store_true", help="print the verdicts as JSON")
    claims = all_claims()
    try:
        options = parser.parse_intermixed_args(argv)
        for name in options.names:
            if name not in claims:
                close = [other for other in claims if name in other] or difflib.get_close_matches(name, claims)
                hint = f"did you mean {' or '.join(close[:4])}?" if close else f"`{prog}` lists them all"
                parser.exit(2, f"{prog}: no claim is called {name!r}; {hint}\n")
    except SystemExit as stop:
        return int(stop.code or 0)
    if options.json or options.names:
        verdicts = [claims[name].check() for name in options.names or claims]
        if options.json:
            print(json.dumps(list(map(record, verdicts)), indent=2))
        else:
            print("\n\n\n".join("\n".join(terminal.in_full(verdict)) for verdict in verdicts))
    else:
        verdicts = _list_all()
    return 0 if all(verdict.holds for verdict in verdicts) else 1

"""What must hold for a formula to have a value: no division by zero, no root of a negative number, and so on."""

from __future__ import annotations

from collections.abc import Iterator

from .build import invertible, ordered
from .terms import ONE, Fact, Term, equal, unequal


def conditions(x: Term, guard: Term = ONE) -> Iterator[tuple[Fact, str, int]]:
    """The conditions, innermost first, each with its complaint and the line of the definition that it is in, or 0."""
    seen = set()

    def visit(here: Term, guard: Term, line: int) -> Iterator[tuple[Fact, str, int]]:
        if (here, guard) not in seen:
            seen.add((here, guard))
            for part in here.parts:
                within = guard * here.args[0] if here.op == "where" and part is here.args[1] else guard
                yield from visit(part, within, here.args[2] if here.op == "named" else line)
            yield from ((fact.provided(guard), complaint, line) for fact, complaint in _needs(here))

    return visit(x, guard, 0)


def _needs(x: Term) -> Iterator[tuple[Fact, str]]:
    op, args = x.op, x.args
    if op == "div":
        yield unequal(args[1], 0), f"divides by {args[1]}, which may be zero"
    elif op == "sqrt" and args[0].op != "norm2":
        yield args[0] >= 0, f"takes the square root of {args[0]}, which may be negative"
    elif op == "function" and args[0] == "log":
        yield args[1] > 0, f"takes the logarithm of {args[1]}, which may not be positive"
    elif op == "inverse":
        yield invertible(args[0]), f"inverts {args[0]}, which may be singular"
    elif op == "pow":
        yield equal(ordered(0, args[1]), 1), f"has the exponent {args[1]}, which may be negative"
    elif op in ("entry", "member"):
        for at, (first, last) in zip(args[1:], args[0].args[1] if op == "member" else ((1, n) for n in args[0].shape)):
            within = ordered(first, at) * (ONE if last is None else ordered(at, last))
            yield equal(within, 1), f"has {x}, where {at} may lie outside {first}, …, {last or '∞'}"

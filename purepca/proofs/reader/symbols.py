"""What a letter with its scripts stands for: xᵢ may be a name, one of a family, or an entry."""

from __future__ import annotations

from collections.abc import Sequence

from ..kernel import build, terms
from ..kernel.build import delta, grid
from ..kernel.terms import SCALAR, Term, entry, fresh
from .names import OPEN, Function, Name, Scope, arity, mark
from .operations import component, is_vector, vector
from .tokens import Cursor, Formula, Token, split, texts


def symbol(scope: Scope, source: Cursor) -> tuple[Term | Function, Formula]:
    """Take a name with its subscript. Also returns an exponent that stands beside the subscript."""
    known: dict[str, Term | Function] = {**scope.names.functions, **scope.names.meanings, **scope.local}
    stem, start = source.take().lstrip('"'), source.at
    while (found := mark(source)) and any(name.startswith(stem + found) for name in known):
        stem, start = stem + found, source.at
    source.at = start
    above, meaning = source.script("^"), known.get(stem)
    if texts(above[:1]) == ["("] and ")" in texts(above) and (not isinstance(meaning, Term) or arity(meaning)):
        end = texts(above).index(")")  # x^{(i)} or x^{(i)T}
        below, above = above[1:end], above[end + 1 :]
    elif below := source.script("_"):
        after = source.at
        if (found := mark(source)) and any(name.startswith(stem + found) for name in known):
            stem, after = stem + found, source.at
        source.at = after
        above = above or source.script("^")
    elif stem == "e" and above and not meaning:
        return build.function("exp", scope.read(above)), []
    else:
        source.at, above = start, []
    name = Name(stem, below)
    if below and name.spelt in known:
        return known[name.spelt], above
    meaning = known.get(stem)
    if isinstance(meaning, Term) and (below or arity(meaning)):
        x = _member(scope, meaning, below)
    elif meaning and not below:
        return meaning, above
    else:
        x = _customary(scope, name)
    is_entry = x.op == "entry" and 1 not in x.args[0].shape and x.args[0] not in scope.names.diagonal
    if is_entry and stem.isupper() and texts(above) in (["T"], ["⊤"], ["-", "1"]):
        raise ValueError(f"it is not clear whether the entry {x} is taken first: add brackets")
    return x, above


def _subscripts(tokens: Sequence[Token]) -> list[Formula]:
    """A_{ij} and A_{12} have two subscripts, and x_{i+1} has one."""
    if len(parts := split(tokens, ",")) > 1 or not all(t.text[0].isalnum() or t.text in ":·*" for t in tokens):
        return parts
    return [[t._replace(text=text)] for t in tokens for text in (t.text if t.text.isdigit() else [t.text])]


def indexed(scope: Scope, x: Term, below: Formula, parts: Sequence[Formula] = ()) -> Term:
    """An entry, a row or a column."""
    parts = parts or ([below] if is_vector(x) and len(below) == 1 else _subscripts(below))
    if len(parts) == 1 and is_vector(x):
        return component(x, scope.position(parts[0]))
    if len(parts) != 2 or x.shape == SCALAR:
        cure = f": write {x}_{{:,j}} for a column" if len(parts) == 1 and x.shape != SCALAR else ""
        raise ValueError(f"{Name(str(x), below).spelt} is not declared, and is no entry of {terms.described(x)}{cure}")
    is_all = [texts(part) in ([":"], ["·"], ["*"]) for part in parts]
    at = [fresh("i", n) if every else scope.position(part) for every, part, n in zip(is_all, parts, x.shape)]
    ends = [i if every else fresh("i", 1) for every, i in zip(is_all, at)]
    return grid(entry(x, *at), *ends) if any(is_all) else entry(x, *at)


def _member(scope: Scope, x: Term, below: Formula) -> Term:
    count = arity(x)
    if not count:
        return indexed(scope, x, below)
    if not below and count == 1 and x.shape == SCALAR:  # a family of numbers is also a vector
        first, last = x.args[1][0] if x.op == "variable" else x.args[1].args[1:3]
        i = fresh("i", last, first)
        return vector(terms.member(x, i), i)
    parts = [below] if count == 1 == len(below) and x.shape == SCALAR else _subscripts(below)
    if len(parts) < count:
        raise ValueError(f"{x.args[0]} needs {'a subscript' if count == 1 else f'{count} subscripts'}")
    chosen = terms.member(x, *map(scope.position, parts[:count]))
    return indexed(scope, chosen, below, parts[count:]) if parts[count:] else chosen


def _customary(scope: Scope, name: Name) -> Term:
    """I, δᵢⱼ, eᵢ, π, and aᵢⱼ for an entry of A."""
    stem, below = name
    parts, capital = _subscripts(below), scope.meaning(stem.upper())
    if stem in ("I", "δ") and len(parts) == 2:
        return delta(*map(scope.position, parts))
    if stem == "I":
        return build.identity(scope.size(split(below, "×")[0]) if below else OPEN)
    if stem == "e" and below:
        i = fresh("i", OPEN)
        return vector(entry(build.identity(OPEN), i, scope.position(below)), i)
    if stem == "π" and not below:
        return build.function(stem, 0)
    if capital and len(parts) == 2 and not arity(capital) and 1 not in capital.shape:
        return indexed(scope, capital, below)
    cure = scope.names.lost.get(stem, "say what it is, with its size, in a sentence that starts with Let")
    raise ValueError(f"{name.spelt} is not declared: {cure}")

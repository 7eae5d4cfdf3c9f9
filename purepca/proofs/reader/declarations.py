"""Bringing in names: variables, by the set that they are in, and definitions."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..kernel import build, terms
from ..kernel.terms import SCALAR, Fact, Size, Term, equal, fresh, inside, serials, substituted, term
from .expressions import Reader
from .names import Function, Name, Scope, arity, as_name
from .operations import same_shape
from .tokens import RELATIONS, Cursor, Formula, is_letter, outermost, split, texts

_SIGNS = {"": "", ">0": ">", "++": ">", "≥0": "≥", "\\setminus\\0\\": "≠"}


class Space(NamedTuple):
    shape: tuple[Size, Size] = SCALAR
    bounds: Sequence[tuple[str, Term]] = ()  # each a relation, and what stands on its right
    least: int | None = None  # of whole numbers alone; −1 if it is not said


def space_of(scope: Scope, tokens: Formula) -> Space:
    """ℝ, ℝᵈ or ℝⁿˣᵈ, with a sign; an interval; ℕ, ℤ or {1, …, n}."""
    source, ends = Cursor(tokens), split(tokens[1:-1], ",")
    kind, written = source.take(), "".join(texts(tokens[1:])).translate(dict.fromkeys(map(ord, "_^{}")))
    if kind in ("[", "(") and len(ends) == 2:
        relations = "≥" if kind == "[" else ">", "≤" if tokens[-1].text == "]" else "<"
        return Space(SCALAR, [(each, scope.read(end)) for each, end in zip(relations, ends) if "∞" not in texts(end)])
    if kind == "\\{" and texts(ends[-1:][0]) != ["…"] and [texts(end) for end in ends[-2:-1]] == [["…"]]:
        return Space(SCALAR, [("≥", first := scope.size(ends[0])), ("≤", scope.size(ends[-1]))], int(first != term(0)))
    if kind in ("\\N", "\\Z") and written in ("", "0", "≥0", ">0", "≥1", "+"):
        return Space(least={"": 1 if kind == "\\N" else -1, "0": 0, "≥0": 0}.get(written, 1))
    above = source.script("^") if kind == "\\R" and written != "+" else []
    sizes = [terms.dimension(scope.size(part)) for part in split(above, "×") if above]
    sign = "".join(texts(source.rest)).translate(dict.fromkeys(map(ord, "_^{}")))
    if kind != "\\R" or sign not in _SIGNS or len(sizes) > 2:
        raise ValueError(r"this set is not read: write \mathbb{R}^{n \times d}, \mathbb{R}_{>0}, [0, 1] or \mathbb{N}")
    rows, columns = [*sizes, 1, 1][:2]
    return Space((rows, columns), [(_SIGNS[sign], term(0))] * bool(sign))


def least_of(name: str, formulas: Sequence[Formula], default: int) -> int:
    """Whether a whole number starts at 0 or at 1, by the first bound that its sentence puts below it."""
    for formula in formulas:
        sides = ["".join(texts(side)) for side in split(formula, *RELATIONS)]
        for k, pair in zip(outermost(formula, *RELATIONS), zip(sides, sides[1:])):
            relation = formula[k].text
            lower, upper = pair if relation in "≤<" else pair[::-1]
            if relation in "≤<≥>" and name in upper.split(","):
                return -1 if lower.startswith("-") else int(relation in "<>" or bool(re.match("[1-9]", lower)))
    return default


def existing(scope: Scope, tokens: Formula) -> Term | None:
    """What a formula means already, if anything."""
    trial = Reader(scope.names.inner())
    trial.local = dict(scope.local)
    try:
        return trial.read(tokens)
    except ValueError:
        return None


def lists(parts: Sequence[Formula]) -> Iterator[list[Formula]]:
    """The names among some formulas, each alone; but x₁, x₂, …, xₙ is one list."""
    named = [(found.stem, part) for part in parts if (found := as_name(part))]
    dotted = {found.stem for dots, part in zip(parts, parts[1:]) if texts(dots) == ["…"] and (found := as_name(part))}
    for stem, group in itertools.groupby(named, lambda pair: pair[0]):
        members = [part for _, part in group]
        yield from [members] if stem in dotted else ([part] for part in members)


def declare(scope: Scope, members: Sequence[Formula], space: Space) -> Term:
    """A variable, or a family of them, in place of whatever had its name."""
    first, last = (as_name(part) or Name("", []) for part in (members[0], members[-1]))
    letters = [text for text in texts(first.below) if text != ","]
    if len(members) > 1:
        over = [fresh("i", scope.size(last.below), scope.size(first.below))]
    elif letters and all(text in scope.local or text in "ij" for text in letters):
        over = [_ranged(scope, text, first) for text in letters]
    else:
        over = []
    name = first.stem if over else first.spelt
    if space.least is not None and (over or space.least < 0):
        raise ValueError(rf"negative integers and families of integers are not read: say that {name} \ge 0")
    x = build.family(name, *space.shape, over, next(serials))
    scope.names.meanings[name] = x if space.least is None else build.size(name, space.least, next(serials))
    scope.names.functions.pop(name, None)
    return scope.names.meanings[name]


def _ranged(scope: Scope, letter: str, name: Name) -> Term:
    if letter in scope.local and scope.local[letter] not in scope.provisional:
        return scope.local[letter]
    if letter not in scope.names.usual:
        raise ValueError(rf"say over what the subscript of {name.spelt} runs: 'for {letter} = 1, \dots, n'")
    return fresh(letter, *scope.names.usual[letter][::-1])


def define(scope: Scope, left: Formula, right: Formula, verb: str) -> list[Fact] | None:
    """`y = …`, `yᵢ = …`, `σ² = …` or `f(x) = …`. None if it is no definition, but speaks of what is declared."""
    names, old = scope.names, existing(scope, left)
    bracket = [*texts(left), "("].index("(") if left[-1].text == ")" else len(left)
    is_square = texts(left[-2:]) == ["^", "2"]
    name = as_name(left[: -2 if is_square else bracket])
    if not name or verb == "then" or old and verb not in ("let", "define"):
        return None
    known, arguments = names.meanings.get(name.spelt), split(left[bracket + 1 : -1], ",") * (bracket < len(left))
    if known and (is_square or arguments or known.op == "size" or arity(known)):
        return None
    if old and verb == "let" and (name.spelt in names.functions or names.is_defined(name.spelt)):
        raise ValueError(f"{name.spelt} is defined already: say Define to replace it, or Assume to keep it")
    letters = [text for text in texts(name.below) if text != ","]
    is_family = bool(letters) and all(_is_subscript(scope, text) for text in letters)
    subscripts = [scope.local.get(text) or scope.subscript(text) for text in letters] if is_family else []
    parameters = tuple(_parameter(scope, part) for part in arguments)
    body = names.settled(build.sqrt(scope.read(right)) if is_square else scope.read(right))
    whole_of = names.meanings.get(name.stem)
    if old and not known and whole_of and old.shape == body.shape and (whole_of.op == "variable" or not is_family):
        is_position = all(_is_subscript(scope, text) or names.is_size(text) for text in filter(is_letter, letters))
        if is_position:
            return None  # it gives the members or the entries of a declared name
    if known and known.shape != body.shape != SCALAR and all(isinstance(n, int) for n in body.shape):
        known = None  # a worked example takes the name over
    if known and known.op == "variable" and (verb == "let" or known in inside(body)):
        return None
    facts = [equal(*same_shape(known, body))] if known and known.op == "variable" else []
    ranged = scope.ranges(subscripts, body)
    _bind(scope, name, substituted(body, ranged), [ranged.get(i, i) for i in subscripts], parameters, left[0].line)
    return facts


def _bind(
    scope: Scope, name: Name, body: Term, subscripts: list[Term], parameters: tuple[Term, ...], line: int
) -> None:
    names = scope.names
    if stray := body.free - set(subscripts):
        raise ValueError(f"the definition of {name.spelt} depends on {min(map(str, stray))}, which its name lacks")
    if parameters and subscripts:
        raise ValueError("a family of functions is not read")
    if parameters:
        names.meanings.pop(name.spelt, None)
        names.functions[name.spelt] = Function(parameters, body)
    elif subscripts:
        names.meanings[name.stem] = build.template(body, *subscripts)
    elif terms.position(body) and name.spelt in names.wholes:
        names.meanings[name.spelt] = terms.whole(body)
    else:
        names.meanings[name.spelt] = build.let(name.spelt, body, line)


def _is_subscript(scope: Scope, text: str) -> bool:
    return text in scope.local or text in scope.names.usual or text in "ijkl" and not scope.names.knows(text)


def _parameter(scope: Scope, tokens: Formula) -> Term:
    """An argument that is not declared is a number."""
    name = as_name(tokens)
    x = name and scope.meaning(name.spelt)
    if not name or x and (x.op != "variable" or arity(x)):
        raise ValueError(f"the argument {' '.join(texts(tokens))} must be a variable")
    return x or scope.local.setdefault(name.spelt, build.family(name.spelt, 1, 1, serial=next(serials)))

r"""The ranges of subscripts, under a sum or after 'for': `i, j`, `i = 1, \dots, n`, `i \ne j`, `1 \le i < j \le n`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Callable

from ..kernel.build import delta, ordered
from ..kernel.terms import ONE, Term, fresh, whole
from .names import Scope
from .tokens import Formula, Token, is_letter, outermost, split, texts

_GUARDS: dict[str, Callable[[Term, Term], Term]] = {
    "=": delta,
    "≠": lambda a, b: 1 - delta(a, b),
    "≤": ordered,
    "≥": lambda a, b: ordered(b, a),
    "<": lambda a, b: ordered(a + 1, b),
    ">": lambda a, b: ordered(b + 1, a),
}


class Ranges:
    """Puts new subscripts in force. `guard` is 1 where they meet what their ends do not say, and elsewhere 0."""

    def __init__(self, scope: Scope, tokens: Sequence[Token], last: Sequence[Token] = (), is_sum: bool = False) -> None:
        self.scope, self.last, self.is_sum = scope, list(last), is_sum
        self.bound: dict[str, Term] = {}
        self.guard = ONE
        waiting: list[str] = []  # in i, j = 1, …, n, the i waits for the j
        for part in _parts(tokens):
            if relations := [part[k].text for k in outermost(part, *_GUARDS)]:
                self._related(waiting, split(part, *_GUARDS), relations)
                waiting = []
            elif all(map(is_letter, texts(part))):
                waiting += texts(part)
            else:
                raise ValueError(f"cannot read {' '.join(texts(part))} as subscripts")
        self._bind(waiting, ONE, self.last)

    def _related(self, waiting: list[str], sides: list[Formula], relations: list[str]) -> None:
        scope, letters = (
            self.scope,
            [side[0].text if len(side) == 1 and is_letter(side[0].text) else "" for side in sides],
        )
        if not all(sides):
            raise ValueError("a range lacks one of its ends")
        if relations == ["="] and letters[0] and (self.last or "…" in texts(sides[1])):
            first, *last = split(sides[1], "…")
            self._bind([*waiting, letters[0]], scope.size(first), self.last or last[0], is_endless=True)
            return
        if set(relations) <= {"≤", "<"} and len(sides) > 2 and all(letters[1:-1]):
            first_end = whole(scope.size(sides[0]) + int(relations[0] == "<"))
            self._bind([*letters[1:-1], *waiting], first_end, sides[-1], below=int(relations[-1] == "<"))
            sides, relations = sides[1:-1], relations[1:-1]
        elif self._is_endless(letters[0], relations, sides[1]):
            self._bind(
                [*waiting, letters[0]], whole(scope.size(sides[1]) + int(relations == [">"])), [], is_endless=True
            )
            return
        else:
            leads = not self.bound and not waiting and (self.is_sum or letters[0] not in scope.local)
            new = [name for k, name in enumerate(letters) if name and (not scope.meaning(name) or leads and not k)]
            scope.guessed |= set(new[1:] if self.is_sum else ())
            self._bind([name for name in dict.fromkeys([*waiting, *new]) if name not in self.bound], ONE, self.last)
        for relation, a, b in zip(relations, sides, sides[1:]):
            self._require(_GUARDS[relation](scope.position(a), scope.position(b)))

    def _is_endless(self, name: str, relations: list[str], end: Formula) -> bool:
        """Whether this is like 'for t ≥ 0', of a subscript that has had no range."""
        is_new = name and name not in self.bound and name not in self.scope.names.usual and name not in "ij"
        return bool(is_new) and not self.is_sum and relations in (["≥"], [">"]) and end[0].text.isdigit()

    def _bind(self, names: Sequence[str], first: Term, end: Formula, below: int = 0, is_endless: bool = False) -> None:
        """An end that depends on another subscript becomes a guard, over all that the subscript indexes."""
        scope = self.scope
        last = whole(scope.size(end) - below) if texts(end) not in ([], ["∞"]) else None
        for name in names:
            if first.free or last and last.free:
                i = fresh(name, last) if last and not last.free else scope.subscript(name)
                self._require(ordered(first, i) * (ordered(i, last) if last else ONE))
            else:
                i = fresh(name, last, first) if end or is_endless else scope.subscript(name)
            self.bound[name] = scope.local[name] = i

    def _require(self, guard: Term) -> None:
        self.guard = guard if self.guard == ONE else self.guard * guard


def _parts(tokens: Sequence[Token]) -> Iterator[Formula]:
    """What stands between the commas, with `i = 1, 2, …, n` and `i ∈ {1, …, n}` as the one part `i = 1 … n`."""
    spelling = {"\\\\": ",", ":": ",", "∈": "="}
    unwanted = ("\\substack", "\\{", "\\}", "{", "}")
    parts = split([t._replace(text=spelling.get(t.text, t.text)) for t in tokens if t.text not in unwanted], ",")
    while parts:
        part = parts.pop(0)
        ahead = texts([each[0] for each in parts[:3] if each and not outermost(each, *_GUARDS)])
        if "=" in texts(part) and "…" in ahead:
            listed = [part[-1].text, *ahead[: ahead.index("…")]]
            if all(map(str.isdigit, listed)) and int(listed[-1]) - int(listed[0]) != len(listed) - 1:
                raise ValueError("the dots skip values: a subscript goes up by 1")
            part, parts = part + parts[len(listed) - 1], parts[len(listed) :]
            if part[-1].text == "…" and parts and not outermost(parts[0], *_GUARDS):
                part += parts.pop(0)
        if part:
            yield part

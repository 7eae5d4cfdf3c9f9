"""A sentence such as By `name` with $A = X^T X$, and the values that it gives a theorem's parameters."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..kernel.build import template
from ..kernel.rules import Theorem
from ..kernel.terms import Term, substituted
from .expressions import Reader
from .markdown import Sentence
from .names import Names, arity
from .tokens import Formula, Macros, Token, split, texts, tokenized


class Citation(NamedTuple):
    line: int
    name: str
    given: dict[str, Formula]
    names: Names  # the checker adds to these what the theorem obtains

    def obtained(self, theorem: Theorem) -> list[str]:
        """A name for each thing that the theorem says exists. One that is not given keeps its own."""
        found = ["".join(texts(self.given.get(x.args[0], []))) or x.args[0] for x in theorem.obtained]
        for name in filter(self.names.knows, found):
            raise ValueError(f"{self.name} brings in a new {name}: give it another name, as in 'with ${name} = Z$'")
        return found

    def values(self, theorem: Theorem) -> dict[str, Term]:
        """For its variables, and for any size that is given. One that is not given takes the thing of its name."""
        given = {key: value for key, value in self.given.items() if key not in (x.args[0] for x in theorem.obtained)}
        scope, known, values = Reader(self.names), self.names.meanings, {}
        for x in (x for x in theorem.parameters if x.op == "variable" or x.args[0] in given):
            name = x.args[0]
            key = next((key for key in given if key == name or arity(x) and key.startswith(f"{name}_")), name)
            if key not in given and name not in known:
                raise self.lacks(x)
            subscripts = [scope.subscript(letter) for letter in key[len(name) + 1 :]]
            tokens = given.pop(key, [Token(name, self.line)])
            family = known.get("".join(texts(tokens))) if arity(x) and not subscripts else None
            values[name] = family or scope.read(tokens), subscripts
        if given:
            raise ValueError(f"{self.name} has no {min(given)}; it has {', '.join(map(str, theorem.parameters))}")
        ranged = scope.ranges(scope.provisional, *(value for value, _ in values.values()))
        return {
            name: self.names.settled(template(substituted(value, ranged), *(ranged[i] for i in subscripts)))
            for name, (value, subscripts) in values.items()
        }

    def lacks(self, x: Term) -> ValueError:
        return ValueError(f"{self.name} needs a value for {x.args[0]}: add 'with ${x.args[0]} = …$'")


def cited(sentence: Sentence, macros: Macros, names: Names) -> tuple[Citation, Sentence] | None:
    """The citation that a sentence starts with, and the rest of the sentence."""
    if not (found := re.match(r"[*_]*By[*_]* \[?`(\w+)`(.*\bwith\s*$)?", sentence.words[0])):
        return None
    given, count = {}, 0
    for span, before in zip(sentence.spans if found[2] else (), ["", *sentence.words[1:]]):
        if span.is_display or before.strip(" ,") not in ("", "and"):
            break
        for part in split(tokenized(span.latex, span.line, macros), ","):
            name, *value = split(part, "=")
            if len(value) != 1:
                raise ValueError("a theorem is cited as in: By `name` with $A = X^T X$ and $u = v$")
            given["".join(text.strip("{}") for text in texts(name))] = value[0]
        count += 1
    words = ["so " + sentence.words[count][0 if count else found.end() :], *sentence.words[count + 1 :]]
    return Citation(sentence.line, found[1], given, names), sentence._replace(words=words, spans=sentence.spans[count:])

"""Sentences that start with Let, Define or Assume. Words give properties to the names before them.

No word is ever silently dropped from a hypothesis. What an unknown word might weaken is refused or left unused, and
while such a word stands, counterexamples are no longer sure and are withheld.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Union

from ..kernel import terms
from ..kernel.terms import ONE, SCALAR, Fact, Size, Term, equal, fresh, identity, inside, member, serials, whole
from . import wording
from .formulas import Formulas, marked, same_shape, spelt
from .names import Function, Names, is_vector
from .properties import JOINT, PHRASE, PROPERTIES, PROPERTY, WHOLE, is_diagonal, jointly, orthogonal
from .relations import SYMBOLS, chain, facts_of, quantified, resolved
from .tokens import Cursor, Token, is_letter, split, texts

Piece = Union[str, list[Token]]  # words, or a formula


class Declared(NamedTuple):
    facts: list[Fact]
    unread: list[str]
    variables: list[Term]


def _kind(x: Term) -> int:
    """0 for a vector, 1 for a matrix and 2 for a number."""
    return 0 if is_vector(x) else 1 + (x.shape == SCALAR)


def _is_name(tokens: Sequence[Token]) -> bool:
    source = Cursor(tokens)
    return bool(tokens) and _name(source) is not None and not source.peek()


def _name(source: Cursor) -> tuple[str, list[Token]] | None:
    """A letter with its primes or star, and its subscript."""
    if not (is_letter(source.peek()) or source.peek().startswith('"')):
        return None
    name, below = source.take().lstrip('"'), list[Token]()
    while True:
        start = source.at
        if source.peek() == "_" and source.peek(1) and not below:
            source.take()
            below = source.argument()
        elif mark := marked(source):
            name += mark
        elif texts(source.tokens[start : start + 3]) == ["^", "{", "("] and not below:
            below = source.tokens[start + 3 : source.at - 2]
        else:
            source.at = start
            return name, below


class Sentence:
    def __init__(
        self, names: Names, verb: str, pieces: Sequence[Piece], line: int, tied: list[tuple[Term, Term]]
    ) -> None:
        self.names, self.verb, self.line, self.reader = names, verb, line, Formulas(names, tied)
        self.result = Declared([], [], [])
        self.guard = ONE
        self.defined = False  # whether the last formula was a definition, so that the words after it are for people
        self.formulas = " ; ".join(" ".join(texts(piece)) for piece in pieces if not isinstance(piece, str))
        self.subjects: list[Term] = []
        self.words = " ".join(piece for piece in pieces if isinstance(piece, str)).lower()
        self.lead = ""  # the words before the formula that is being read
        if (refused := wording.WEAKENING.search(self.words)) and verb != "Define":
            raise ValueError(f"a hypothesis with the word '{refused[0]}' is not read: write it as a formula")
        self.result.unread.extend(found[0] for found in wording.LIKEWISE.finditer(self.words))
        for clause in self._clauses(pieces):
            self._read(*clause)

    def _clauses(self, pieces: Sequence[Piece]) -> Iterator[tuple[list[Piece], list[Token]]]:
        """Each 'for …' gives the ranges of the subscripts in all that stands before it."""
        pieces, clause, ranges = list(pieces), list[Piece](), list[Token]()
        while pieces:
            piece = pieces.pop(0)
            follows = pieces and not isinstance(pieces[0], str)
            if (
                isinstance(piece, str)
                and follows
                and (found := re.search(r"\b(for( all| each| every| any)?|whenever|when)\s*$", piece))
            ):
                clause.append(piece[: found.start()])
                ranges += [Token(",", self.line), *pieces.pop(0)]
                while (
                    len(pieces) > 1
                    and isinstance(pieces[0], str)
                    and pieces[0].strip(" ,") in ("and", "with", "")
                    and self._is_range(pieces[1])
                ):
                    ranges += [Token(",", self.line), *pieces[1]]
                    del pieces[:2]
            elif isinstance(piece, str):
                clause.append(piece)
            elif clause[1:] and self._is_range(piece) and "…" in texts(piece):
                ranges += [Token(",", self.line), *piece]
            else:
                if ranges:
                    yield clause, ranges
                    clause, ranges = [], []
                formula, ranges = quantified(piece)
                cuts = [k for k, t in enumerate(formula) if t.text == "," and texts(formula[k + 2 : k + 3]) == ["="]]
                if cut := next((k for k in cuts if "…" in texts(formula[k:]) and self._is_range(formula[k + 1 :])), 0):
                    formula, ranges = formula[:cut], ranges + formula[cut:]
                parts = split(formula, "\\quad", ";")
                while len(parts) > 1 and (not parts[-1] or self._is_range(parts[-1])):
                    ranges += [Token(",", self.line), *parts.pop()]
                clause += filter(None, parts)
        yield clause, ranges

    def _is_range(self, piece: Piece) -> bool:
        """Whether a formula speaks only of subscripts and sizes, and brings in a subscript."""
        written = [text for text in texts(piece) if text not in "()"] if not isinstance(piece, str) else ["_"]
        letters = [self.names.meanings.get(text) for text in written if is_letter(text)]
        plain = not {"_", "^", "\\R"} & set(written) and all(not x or x.op == "size" for x in letters)
        return plain and None in letters and ("…" in written or any(text in ("i", "j") for text in written))

    def _read(self, pieces: list[Piece], ranges: list[Token]) -> None:
        reader, every = self.reader, None
        reader.local, reader.provisional, self.guard = {}, [], ONE
        if every := self._every_vector(ranges):
            reader.local[every.args[0]] = every
        elif ranges:
            bound, self.guard = reader.ranged([t for t in ranges if t.text not in "()"], None, False)
            self.names.usual.update({i.args[0]: i.args[1:3] for i in bound if i not in reader.provisional})
        start, pieces = len(self.result.facts), self._typed(pieces)
        for k, piece in enumerate(pieces):
            if not isinstance(piece, str) and self.verb != "Define" and "∈" in texts(piece):
                pieces[k] = self._declarations(piece)
        if self.verb == "Let" and "eigenvector" in self.words:
            self._declare_eigenpairs(pieces)
        self._describe(pieces)
        facts = self.result.facts[start:]
        if ranges and not every and self.verb == "Assume" and facts and not any(fact.free for fact in facts):
            raise ValueError("'for' and 'when' are read only of subscripts: put any other condition on a display")
        if every:
            self.result.facts[start:] = [
                self._form(fact, every, "≠" in texts(ranges)) for fact in self.result.facts[start:]
            ]

    def _declare_eigenpairs(self, pieces: list[Piece]) -> None:
        """In '$v$ be an eigenvector of $A$ with eigenvalue $a$', new names take their shapes from the words."""
        words = ["", *(piece if isinstance(piece, str) else "" for piece in pieces), ""]
        for k, matrix in enumerate(pieces):
            if isinstance(matrix, str) or not re.search(r"\bbe\b.*eigenvectors? of\s*$", words[k]) or k < 2:
                continue
            shapes = {k - 2: self.reader.read(matrix).shape[0]}
            shapes |= {k + 2: 1} if re.search(r"eigenvalues?\s*$", words[k + 2]) and pieces[k + 2 :] else {}
            for at, rows in shapes.items():
                parts = [] if isinstance(piece := pieces[at], str) else split(piece, ",")
                if all(texts(part) == ["…"] or _is_name(part) and not self._known(part) for part in parts):
                    for name, over in self._families(parts):
                        self.names.meanings[name] = x = terms.family(name, rows, 1, over, next(serials))
                        self.result.variables.append(x)

    def _every_vector(self, ranges: list[Token]) -> Term | None:
        name = next(filter(is_letter, texts(ranges)), "")
        known = self.names.meanings.get(name)
        if "\\R" in texts(ranges):
            return terms.family(name, *self._shape(Cursor(split(split(ranges, "∈")[-1], ",")[0])), serial=next(serials))
        return known if known and known.op == "variable" and name not in "ijkl" else None

    def _form(self, fact: Fact, x: Term, not_zero: bool) -> Fact:
        """xᵀM x ≥ 0 for all x, or > 0 for all x ≠ 0."""
        product, factors = fact.left, list[Term]()
        while product.op == "mul":
            product, factors = product.args[0], [product.args[1], *factors]
        if (
            product == x.T
            and factors[1:]
            and factors[-1] == x not in inside(*factors[:-1])
            and fact.right == terms.term(0)
        ) and (fact.relation == "≥" or fact.relation == ">" and not_zero):
            middle, *rest = factors[:-1]
            for factor in rest:
                middle *= factor
            return terms.related(middle, "⪰" if fact.relation == "≥" else "≻", 0)
        raise ValueError(rf"'for all {x}' is read only of subscripts, and in x^T A x \ge 0")

    def _typed(self, pieces: list[Piece]) -> list[Piece]:
        r"""Turn '$A$ be an $n \times d$ matrix' and '$u$ be a vector in $\mathbb{R}^d$' into '$A \in …$'."""
        result, waiting = list[Piece](), list[int]()
        for piece in pieces:
            space: list[Token] = []
            if isinstance(piece, str):
                if re.search(rf"\b({WHOLE})\b", piece) and waiting:
                    space = [Token("\\N" if "positive" in piece or "ind" in piece else "\\Z", self.line)]
                elif (
                    re.search(r"\b(scalars?|numbers?|reals|constants?|real$|positive$)\b", piece.strip(" .,"))
                    and waiting
                ):
                    space = [Token("\\R", self.line)]
                result.append(piece)
            elif piece[0].text in ("\\R", "\\N", "\\Z"):
                space = piece
            elif "×" in texts(piece) and not {"∈", *SYMBOLS} & set(texts(piece)):
                space = (
                    [piece[0]._replace(text=text) for text in ("\\R", "^", "{")] + piece + [piece[0]._replace(text="}")]
                )
            else:
                bare = all(_is_name(part) or texts(part) == ["…"] for part in split(piece, ","))
                if bare and (self.verb == "Let" and not result[1:] or not self._known(split(piece, ",")[0])):
                    waiting.append(len(result))
                elif (
                    "∈" in texts(piece)
                    and waiting
                    and all(isinstance(p, str) and p.strip(" ,") in ("", "and") for p in result[waiting[-1] + 1 :])
                ):
                    space = split(piece, "∈")[1]
                result.append(piece)
            for k in waiting if space else ():
                result[k] = [*result[k], Token("∈", self.line), *space]
            waiting = [] if space else waiting
        return result

    def _known(self, tokens: Sequence[Token]) -> bool:
        name, below = _name(Cursor(tokens)) or ("", [])
        return name in self.names.meanings or spelt(name, below) in self.names.meanings

    def _shape(self, source: Cursor) -> tuple[Size, Size]:
        source.expect("\\R")
        sizes = (
            [terms.dimension(self.reader.size(part)) for part in split(source.argument(), "×")]
            if source.accept("^") and source.peek() != "+"
            else []
        )
        if len(sizes) > 2:
            raise ValueError("a matrix has two dimensions")
        rows, columns = [*sizes, 1, 1][:2]
        return rows, columns

    def _declarations(self, tokens: list[Token]) -> list[Token]:
        """Declare the names in `a, b ∈ ℝ, u ∈ ℝᵈ`. Returns the formula with only those names and any relations."""
        left, waiting = list[list[Token]](), list[list[Token]]()
        for part in filter(None, split(tokens, ",")):
            if "∈" not in texts(part):
                (left if set(SYMBOLS) & set(texts(part)) else waiting).append(part)
                continue
            name, space = part[: texts(part).index("∈")], part[texts(part).index("∈") + 1 :]
            if set(SYMBOLS) & set(texts(name)):
                left.append(name)
                name = split(name, *SYMBOLS)[0]
                if left[-1][len(name)].text == "=" and not waiting:
                    continue
            left += [*waiting, name] if not left or left[-1][: len(name)] != name or len(left[-1]) == len(name) else []
            for name_tokens, over in self._families([*waiting, name]):
                self._declare(name_tokens, over, Cursor(space))
            waiting = []
        return [token for part in left + waiting for token in (*part, Token(",", self.line))][:-1]

    def _families(self, parts: list[list[Token]]) -> Iterator[tuple[str, list[Term]]]:
        """Each name, with the subscripts that it ranges over."""
        names = [_name(Cursor(part)) if _is_name(part) else None for part in parts]
        listed = {found[0] for k, found in enumerate(names) if found and k and texts(parts[k - 1]) == ["…"]}
        for k, (part, found) in enumerate(zip(parts, names)):
            if not found:
                if texts(part) != ["…"]:
                    raise ValueError(f"{' '.join(texts(part))} is not a name")
            elif found[0] not in listed:
                over = [self.reader.local.get(text) for text in texts(found[1]) if text != ","]
                if (
                    any(i in self.reader.provisional for i in over)
                    or found[1]
                    and all(text in "ij" for text in texts(found[1]))
                    and not all(over)
                ):
                    usual = [self.names.usual.get(text) for text in texts(found[1])]
                    if not all(usual):
                        raise ValueError(rf"say over what the subscript of {spelt(*found)} runs: 'for i = 1, \dots, n'")
                    over = [fresh("i", ends[1], ends[0]) for ends in usual if ends]
                yield (found[0], list(filter(None, over))) if over and all(over) else (spelt(*found), [])
            elif texts(parts[k - 1]) == ["…"]:
                first = next(each[1] for each in names if each and each[0] == found[0])
                yield found[0], [fresh("i", self.reader.size(found[1]), self.reader.size(first))]

    def _declare(self, name: str, over: list[Term], space: Cursor) -> None:
        reader, facts, written = self.reader, self.result.facts, texts(space.tokens)
        self.names.functions.pop(name, None)
        if space.peek() in ("\\N", "\\Z", "\\{"):
            if over or space.peek() == "\\{" and "…" not in written:
                raise ValueError(
                    rf"a whole number is declared as in {name} \in \{{1, \dots, n\}} or {name} \in \mathbb{{N}}"
                )
            listed = split(space.tokens[1:-1], ",") if space.peek() == "\\{" else []
            from_zero = "0" in written and ">" not in written or re.search("whole|non-?negative", self.words)
            x = terms.size(
                name, 0 if from_zero or re.search(f"0 ≤ {name}|{name} ≥ 0", self.formulas) else 1, next(serials)
            )
            if re.search(rf"- \S+ [≤<] {name}|{name} ([≥>] -|[≤<] [-0])", self.formulas) or "-" in written[:2]:
                raise ValueError("negative integers are not read")
            if (
                written == ["\\Z"]
                and x.args[1]
                and name not in self.names.wholes
                and not re.search("natural|positive", self.words)
            ) and not re.search(f"[≤<] {name}|{name} [≥>]", self.formulas):
                raise ValueError(rf"negative integers are not read: say that {name} \ge 0, or that it is positive")
            facts += [x >= reader.size(listed[0])] if listed else []
            facts += [x <= reader.size(listed[-1])] if listed and texts(listed[-1]) != ["…"] else []
        elif space.peek() in ("[", "("):
            x = terms.family(name, 1, 1, over, next(serials))
            for end, relation in zip(
                split(space.tokens[1:-1], ","), ("≥" if written[0] == "[" else ">", "≤" if written[-1] == "]" else "<")
            ):
                facts += [] if "∞" in texts(end) else [terms.related(member(x, *over), relation, reader.read(end))]
        else:
            x = terms.family(name, *self._shape(space), over, next(serials))
            rest = "".join(texts(space.tokens[space.at :])).translate(dict.fromkeys(map(ord, "_^{}")))
            if rest not in ("", ">0", "≥0", "++", "\\setminus\\0\\"):
                raise ValueError(r"this set is not read: for a sign, write \mathbb{R}_{>0} or \mathbb{R}_{\ge 0}")
            facts += [terms.related(member(x, *over), {"+": ">", "\\": "≠"}.get(rest[0], rest[0]), 0)] if rest else []
        self.names.meanings[name] = x
        self.result.variables.append(x)

    def _describe(self, pieces: list[Piece]) -> None:
        """Words describe the names before them: one formula's after 'is' or 'has', and otherwise a whole list's.

        In 'and a unit vector $u$' they describe the name after them.
        """
        pieces = _plainer(pieces)
        groups, ahead, nouns = [list[list[Term]]()], "", list[Term]()
        for k, piece in enumerate(pieces):
            if not isinstance(piece, str):
                self.lead, after = (x if isinstance(x, str) else "" for x in ["", *pieces, ""][k : k + 3 : 2])
                if self.verb == "Assume" and set(SYMBOLS) & set(texts(piece)) and not wording.lets_stand(after):
                    raise ValueError(
                        f"it is not clear what '{after.strip()}' does to a hypothesis: write it as a formula"
                    )
                if (
                    re.search(r"\bfor\b", self.lead)
                    and texts(piece) in (["i"], ["j"], ["k"])
                    and not self._known(piece)
                ):
                    raise ValueError(
                        f"'{self.lead.strip()} {piece[0].text}' is not read: say 'for all', or give a range"
                    )
                self.subjects = nouns = self._formula(piece)
                self._words(" of " + ahead if ahead.endswith("of ") else ahead)
                groups[-1], ahead = [*groups[-1], nouns], ""
                if set(SYMBOLS) & set(texts(piece)) and "eigenvalue" not in self.lead:
                    groups[-1] = []
            elif piece.strip(" ,\n") not in ("", "and"):
                words = piece
                is_part = words.endswith(" of ") and k + 1 < len(pieces) and not isinstance(pieces[k + 1], str)
                if is_part and not (self.verb == "Define" or self.defined or "eigenvector" in self.words):
                    self.result.unread.append(" ".join(words.split()[-2:]))
                self.defined = self.defined and not re.search(r"\b(assume|suppose)\b", words)
                article = re.search(
                    r"(,|\band|\bwith|\bof)\s+(an?|the|two)\s(?!.*\b(be|is|are|and|with|of|in|that|where)\b)", words
                )
                if k + 1 < len(pieces) and (article or not k):
                    words, ahead = words[: article.start() if article else 0], words[article.end() if article else 0 :]
                if not re.match(r"\W*(is|has|be an?)\b", words) and nouns:
                    self.subjects = [x for each in groups[-1] for x in each if _kind(x) == _kind(nouns[0])] or nouns
                self._words(
                    words if "eigenvalue" not in words or self.verb == "Define" else words.replace("distinct", "")
                )
                groups.append([])
        if "eigenvector" in self.words and self.verb != "Define":
            self._eigenpairs([[x for each in group for x in each] for group in groups if any(group)][-3:])

    def _words(self, words: str) -> None:
        for found in PHRASE.finditer(words):
            if not (found[0].startswith("eigenv") and "eigenvector" in self.words):
                self._word(found[0].strip("."), words[: found.start()], words[found.end() :])

    def _eigenpairs(self, groups: list[list[Term]]) -> None:
        """'… are eigenvectors of … with eigenvalues …' ends with the matrix and the values, in either order."""
        vectors, matrices, values = [*sorted(groups, key=lambda xs: _kind(xs[-1])), [], [], []][:3]
        vectors = [x for x in vectors if is_vector(x)][-len(values) :]
        if len(matrices) != 1 or len(vectors) != len(values) or _kind(matrices[0]) != 1:
            raise ValueError(r"write each eigenvector with its matrix and its eigenvalue, or as A u = \lambda u")
        for u, value in zip(vectors, values):
            self._add([equal(matrices[0] * u, terms.number(value) * u), terms.unequal(u, 0)])
        self._add(list(jointly("distinct", values)) if "distinct eigenvalues" in self.words else [])

    def _add(self, facts: Sequence[Fact]) -> None:
        self.result.facts.extend(
            resolved(
                self.reader, [fact.provided(self.guard if self.guard.free <= {*fact.free} else ONE) for fact in facts]
            )
        )

    def _word(self, word: str, before: str, after: str) -> None:
        subjects = self.subjects
        if self.verb == "Define" or self.defined or wording.HARMLESS.fullmatch(word) or re.fullmatch(WHOLE, word):
            return
        if re.fullmatch(JOINT, word) and (link := re.match(r"\s+(to|with|from)\b", after)):
            raise ValueError(f"write '{word} {link[1]}' as a formula, such as u^T v = 0")
        if re.match(r"\s+(columns|rows)", after) or not wording.applies(
            word, PROPERTY.sub("", before), PROPERTY.sub("", after)
        ):
            self.result.unread.append(word)
            return
        for pattern, meaning in PROPERTIES.items():
            if re.fullmatch(pattern, word) and re.match(pattern, word + after) and subjects:
                self._add([fact for x in subjects for fact in meaning(x)])
                self.names.diagonal |= set(subjects if meaning is is_diagonal else ())
                return
        if not (re.fullmatch(JOINT, word) and subjects):
            self.result.unread.append(word)
        elif word.startswith("ortho") and 1 not in subjects[0].shape:
            tall = word == "orthonormal" and subjects[0].shape[0] != subjects[0].shape[1]
            self._add(
                [fact for x in subjects for fact in ([equal(x.T * x, identity(x.shape[1]))] if tall else orthogonal(x))]
            )
        else:
            self._add(list(jointly(word, subjects)))

    def _formula(self, tokens: list[Token]) -> list[Term]:
        """Read definitions, relations and bare names. Returns what the words that follow would describe."""
        reader, subjects, waiting = self.reader, list[Term](), list[list[Token]]()
        for part in split(
            [t for t in tokens if t.text != "&"] if "\\begin" not in " ".join(texts(tokens)) else tokens, ",", "\\\\"
        ):
            sides = split(part, *SYMBOLS)
            if len(sides) == 1:
                waiting += [part] * bool(part)
            elif (
                not waiting
                and len(sides) > 1
                and part[len(sides[0])].text == "="
                and (x := self._definition(sides[0], part[len(sides[0]) + 1 :]))
            ):
                subjects.append(x)
            else:
                if (
                    self.verb == "Define"
                    and not self.result.variables
                    and not self.defined
                    and not self._known(sides[0])
                ):
                    raise ValueError("a definition has the form name = formula")
                if not wording.introduces(self.lead):
                    raise ValueError(
                        f"it is not clear whether what follows '{self.lead.strip(' ,;')}' is assumed: "
                        "if it is, start a sentence with Assume"
                    )
                self._implicit_family([*waiting, *sides])
                for first in [*(each for each in waiting if texts(each) != ["…"]), sides[0]]:
                    self._implicit([first, *sides[1:]])
                if any(texts(each) == ["…"] for each in waiting):
                    self._add(
                        [
                            f
                            for x in self._nouns([*waiting, sides[0]])
                            for f in facts_of(x, part[len(sides[0])].text, reader.read(part[len(sides[0]) + 1 :]))
                        ]
                    )
                    waiting = []
                for first in [*waiting, sides[0]]:
                    for link in chain(reader, first + part[len(sides[0]) :], self.guard)[0]:
                        self.result.facts.extend(link.facts)
                self.defined = False
                subjects += [reader.read(sides[0])] if _is_name(sides[0]) else []
                waiting = []
        return subjects + (self._nouns(waiting) if self.verb != "Define" and not self.defined else [])

    def _nouns(self, parts: list[list[Token]]) -> list[Term]:
        nouns: list[Term] = []
        for k, part in enumerate(parts):
            if k and texts(parts[k - 1]) == ["…"]:
                count, body, _ = self.reader.run(nouns, self.reader.read(part))
                nouns[-count:] = [body]
            elif texts(part) != ["…"]:
                nouns.append(self.reader.read(part))
        return nouns

    def _implicit_family(self, parts: list[list[Token]]) -> None:
        r"""'Let $a_1 \ge \dots \ge a_d$' and 'Let $a_1, \dots, a_d > 0$' declare a family of numbers."""
        for k in range(1, len(parts) - 1) if self.verb == "Let" else ():
            if texts(parts[k]) == ["…"] and _is_name(last := parts[k + 1]) and not self._known(last):
                alike = [part for part in parts[:k] if _is_name(part) and texts(part[:2]) == texts(last[:2])]
                for name, over in self._families([*alike, parts[k], last]) if alike else ():
                    self._declare(name, over, Cursor([Token("\\R", self.line)]))

    def _implicit(self, sides: list[list[Token]]) -> None:
        r"""'Let $\lambda > 0$' declares a number, and 'Let $k \le d$' a whole one."""
        new = [
            side
            for side in sides
            if _is_name(side)
            and not self._known(side)
            and side[0].text not in ("I", *self.reader.local)
            and texts(side[:2]) != ["δ", "_"]
        ]
        others = [self.names.meanings.get(text) for side in sides for text in texts(side)]
        for side in new if self.verb == "Let" else ():
            is_whole = (
                side[0].text in self.names.wholes
                or re.search(WHOLE, self.words)
                or side[0].text in "ijkm"
                and any(x and x.op == "size" for x in others)
            )
            for name, over in self._families([side]):
                self._declare(name, over, Cursor([Token("\\N" if is_whole else "\\R", self.line)]))

    def _definition(self, left: list[Token], right: list[Token]) -> Term | None:
        """`y = …`, `y_i = …` or `f(x) = …`. With Let, only a new name is defined; with Assume, none is."""
        is_square = texts(left[-2:]) == ["^", "2"] and _is_name(left[:-2]) and not self._known(left)  # σ² = …
        source, reader, names = Cursor(left[:-2] if is_square else left), self.reader, self.names
        name, below = _name(source) or ("", [])
        formula, *more = split(right, *SYMBOLS)
        is_function = source.peek() == "(" and texts(left)[-1] == ")" and not self._known(left)
        if (
            not name
            or source.peek()
            and not is_function
            or self.verb != "Define"
            and (self._known(left) or self.verb == "Assume")
        ):
            return None
        known = names.meanings.get(name)
        if (
            known
            and below
            and known.op == "variable"
            and (known.args[1] or known.shape != SCALAR)
            and set(texts(below)) <= {*"ij,+-01", *reader.local}
        ):
            return None  # it says what the members or the entries of a declared name are
        over = [text for text in texts(below) if text != ","]
        is_family = bool(over) and all(
            text in reader.local or text in "ijkl" and text not in names.meanings or text in names.usual
            for text in over
        )
        subscripts = [reader.local.get(text) or reader.subscript(text) for text in over] if is_family else []
        name = name if is_family else spelt(name, below)
        parameters = (
            tuple(self._parameter(part) for part in split(left[source.at + 1 : -1], ",")) if is_function else ()
        )
        body = names.settled(terms.sqrt(reader.read(formula)) if is_square else reader.read(formula))
        if known and not below and not is_function and known.op in ("variable", "size"):
            if known.op == "size" or known in inside(body) or known.args[1]:
                return None
            body = same_shape(known, body)[1]
            self.result.facts.append(equal(known, body))
        ranged = {i: fresh(i.args[0], *reader.range(i, body)[::-1]) for i in subscripts if i in reader.provisional}
        body, subscripts = terms.substituted(body, ranged), [ranged.get(i, i) for i in subscripts]
        if stray := body.free - set(subscripts):
            raise ValueError(
                f"the definition of {name} depends on {min(map(str, stray))}, which its name does not show"
            )
        if is_function:
            names.functions[name] = Function(parameters, body)
        elif not subscripts and terms.position(body) and name in names.wholes:
            names.meanings[name] = whole(body)
        else:
            names.meanings[name] = terms.template(body if subscripts else terms.let(name, body, self.line), *subscripts)
            reader.local.update({i.args[0]: i for i in subscripts})
        if more:
            self.result.unread.append("the second relation in a definition")
        self.defined = True
        return body

    def _parameter(self, tokens: list[Token]) -> Term:
        name = spelt(*(_name(Cursor(tokens)) or ("", [])))
        x = self.names.meanings.get(name)
        if not _is_name(tokens) or x and (x.op != "variable" or x.args[1]):
            raise ValueError(f"the argument {' '.join(texts(tokens))} must be a variable")
        return x or self.reader.local.setdefault(name, terms.family(name, 1, 1, serial=next(serials)))


def _plainer(pieces: list[Piece]) -> list[Piece]:
    """With 'the columns of $X$ are orthonormal' and '$u$ is orthogonal to $v$' put in the usual way."""
    result, lead = list[Piece](), None
    for piece in pieces:
        first, link = ["", "", *result][-2:]
        if isinstance(piece, str):
            piece = wording.plainer(piece)
            if piece.strip(" ,\n") not in ("", "and") or not result:
                if lead is not None and not isinstance(link, str):
                    result[lead], piece = wording.about_subject(str(result[lead]), piece)
                lead = len(result)
        elif re.fullmatch(r"\s*is (orthogonal|perpendicular) to\s*", str(link)) and not isinstance(first, str):
            if not _is_name(first) or not _is_name(piece):
                raise ValueError("write 'orthogonal to' as a formula, such as u^T v = 0")
            result[-2:], piece, lead = [], [*first, piece[0]._replace(text="⊥"), *piece], None
        result.append(piece)
    return result

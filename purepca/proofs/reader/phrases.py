r"""Words and formulas as one string for a grammar to read, whether the words stand outside the dollars or in `\text`.

`$u, v \in \mathbb{R}^d$ be unit vectors` is "M0 be unit vectors ". A formula's tag begins with its kind:

E  an expression, or a list of them     M  x ∈ a set                 S  a set, such as ℝᵈ
Q  an equation with a name on its left  R  any other relation        D  a shape, n × d
G  a range of subscripts                C  the rest of a chain, which starts with its relation
"""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Union

from .names import Names, as_name
from .tokens import (
    ARROWS,
    RELATIONS,
    Cursor,
    Formula,
    Token,
    is_letter,
    joined,
    nesting,
    outermost,
    relates,
    split,
    texts,
)
from .vocabulary import FUNCTION, LOGICAL, ROLE

Piece = Union[str, Formula]
TAG = r"[A-Z]\d+"
OPERATORS = (*RELATIONS, *ARROWS, *"+-·×")
FOR = "for(?: all| each| every| any)?|whenever|when|where|if"
_WORD = re.compile(
    r"`[^`]*`|(?i:i\.e|e\.g|s\.t|w\.r\.t|w\.l\.o\.g)\.?|[^\W_][\w\u0300-\u036f]*(?:'\w+)?|'s\b|[^\s*_#>\-–\"“”]"
)
_OF_PARTS = r"((?:linearly )?independent|orthonormal|(?:mutually |pairwise )?orthogonal|(?:mean )?cent\w+)"
_PARAPHRASES = {  # each says the same in words that the grammar knows
    r"without loss of generality": "wlog",
    r"in the (?:other|opposite|remaining) case": "otherwise",
    r"even (?:if|when) (E\d+) is not (?:positive )?\w+": r"for any \1",
    r"least squares?": "leastsquares",
    r"(is|are|be) (?:not necessarily|no longer) (?:positive )?\w+(?= [,;]| $)": r"\1 arbitrary",
    r"(?:\( |, )?(?:but )?not necessarily (?:positive )?\w+(?: \)| ,(?= \w+ ))? ": "",
    r"(?:the |all )*(columns|rows) of (?:the matrix )?(E\d+) (?:are|be|to be) " + _OF_PARTS: r"\2 has \3 \1",
    r"(?:the |all )*columns of (E\d+) (?:have (?:zero mean|mean zero)|sum to zero)": r"\1 has centred columns",
    r"(?:whose|and its) (columns|rows) are " + _OF_PARTS + "(?= [,;)]| and| $)": r"with \2 \1",
    r"(?:whose|and its) (columns|rows) are(?= (?:the )?(?:\w+ )?E\d)": r"with \1",
    rf"(?<=[(,] )(?:the )?(?:columns|rows) (?:=|are|as) (?:the )?({ROLE})": r"the \1",
    r"its (columns|rows) are " + _OF_PARTS: r"it has \2 \1",
    r"symmetry": "symmetric",
    r"(orthogonal|orthonormal)ity|(definite)ness": r"\1\2",
    r"invertibility": "invertible",
    r"idempotenc[ey]": "idempotent",
    r"normali[sz](?:es?|ing|ation)": "normalised",
    r"cent(?:ers?|res?|e?ring)(?! matri| of)": "centred",
    r"commutativity(?= of E)": "commuting",
    r"equals? (?:to )?its (?:own )?transpose": "is symmetric",
    r"(?:is|are) assumed(?: to be)?|is is": "is",
    r"normal equations?": "equations",
    r"right hand side(?= [,;)]| and| vector| $)": "target",
}
_WHOLE_WORDS = [(re.compile(rf"(?<!\S)(?:{each})(?:(?= )|(?<= ))"), plainer) for each, plainer in _PARAPHRASES.items()]


class Phrase(NamedTuple):
    text: str  # lower-case words, punctuation and tags, each with a space after it
    formulas: dict[str, Formula]  # by tag
    line: int

    def part(self, text: str) -> Phrase:
        return self._replace(text=text)

    def tagged(self, kinds: str = "A-Z") -> list[Formula]:
        return [self.formulas[tag] for tag in re.findall(rf"[{kinds}]\d+", self.text)]

    def __str__(self) -> str:
        text = re.sub(TAG, lambda tag: "".join(texts(self.formulas[tag[0]])).replace('"', ""), self.text)
        return re.sub(r" (?=[,;:)])|(?<=\() ", "", text).strip(" .,;")


def worded(pieces: Sequence[Piece], names: Names, line: int, context: Sequence[Formula] = ()) -> Phrase:
    """`context` has other formulas whose subscripts these may give a range."""
    subscripts = {name for piece in [*pieces, *context] if not isinstance(piece, str) for name in _subscripts(piece)}
    formulas: dict[str, Formula] = {}

    def tag(formula: Formula, is_after_for: bool = False) -> str:
        is_range = _is_range(formula, names, subscripts, is_after_for)
        name = f"{'G' if is_range else _kind(formula)}{len(formulas)}"
        formulas[name] = formula
        return name

    def eigenpair(found: re.Match[str]) -> str:
        pair = sorted(split(formulas[found[1]][1:-1], ","), key=lambda part: texts(part[:1]) < ["α"])
        if len(pair) != 2 or not all(pair) or not (texts(pair[1][:1]) < ["α"] <= texts(pair[0][:1])):
            return found[0]
        return f"{tag(pair[1])} {found[2]} eigenvector of {found[3]} with eigenvalue {tag(pair[0])}"

    text = ""
    for piece in pieces:
        for unit in _words(piece, names, line) if isinstance(piece, str) else _units(piece, names, line):
            is_after_for = re.search(rf"\b(?:{FOR}|G\d+ (?:,|and|with)) $", text[-20:])
            text += (unit if isinstance(unit, str) else tag(unit, bool(is_after_for))) + " "
    text = re.sub(r"(E\d+) ((?:be|is) an?(?: unit)?) eigenpair of (E\d+)", eigenpair, text)
    for pattern, plainer in _WHOLE_WORDS:
        text = pattern.sub(plainer, text)
    return Phrase(text, formulas, line)


def _words(text: str, names: Names, line: int) -> Iterator[Piece]:
    """A declared letter counts as a formula even without its dollars."""
    words = _WORD.findall(unicodedata.normalize("NFD", text).replace("’", "'").replace("—", ","))
    for word, following in zip(words, [*words[1:], ""]):
        if names.knows(word) and len(word) == 1 and (word not in "aAI" or following in ("is", "has", "and", "must")):
            yield [Token(word, line)]
        else:
            yield {"[": "(", "]": ")", ".": ";"}.get(word) or word.lower().replace(".", "")


def _units(tokens: Formula, names: Names, line: int) -> Iterator[Piece]:
    """A formula, cut at its words, its gaps and the brackets around its remarks."""
    tokens, formula, depth, has_words = _gapped(tokens), Formula(), 0, False
    for k, token in enumerate(tokens):
        text = token.text
        if depth:
            words = ""
        elif text in ("(", "[") or text == "{" and not formula:
            words = "(" * _opens_remark(tokens, k, names)
        elif text in (")", "]", "}"):
            words = ")" * has_words
        else:
            words = text[1:] if _is_prose(tokens, k, names) else {"∀": "for all", ";": ",", "\\quad": ","}.get(text, "")
        if words:
            yield from _listed(formula)
            yield from _words(words, names, line)
            formula, has_words = [], has_words or words != ","
        else:
            formula.append(token)
            depth += nesting(token)
    yield from _listed(formula)


def _gapped(tokens: Formula) -> Formula:
    """A new row or column is a gap, and a gap beside a sign is mere space. A full stop at the end is dropped."""
    marks, column, result = set(outermost(tokens, "&", "\\\\", ".")), 0, Formula()
    for k, token in enumerate(tokens):
        if k in marks:
            column = column + 1 if token.text == "&" else 0
        if k not in marks or column % 2 == 0:
            result.append(token._replace(text="\\quad") if k in marks else token)
    runs = [list(run) for _, run in itertools.groupby(result, lambda token: token.text == "\\quad")]
    return [
        token
        for before, run, after in zip([[], *runs], runs, [*runs[1:], []])
        if run[0].text != "\\quad" or before and after and not {before[-1].text, after[0].text} & {*OPERATORS, ","}
        for token in (run[:1] if run[0].text == "\\quad" else run)
    ]


def _is_prose(tokens: Formula, k: int, names: Names) -> bool:
    r"""Whether a token is words, and no name such as \text{RSS}."""
    word, following = tokens[k].text[1:], texts(tokens[k + 1 : k + 2])
    if not tokens[k].text.startswith('"') or k and tokens[k - 1].text in "_^":
        return False
    if not word.isalpha() or re.fullmatch(f"{FUNCTION}|{LOGICAL}|since|hence|thus|where|because|using", word.lower()):
        return True
    is_used = following in (["("], ["_"], ["^"], ["="]) or k and tokens[k - 1].text in "=+-·" or word == "rank"
    return not is_used and not any(name.partition("_")[0] == word for name in (*names.meanings, *names.functions))


def _opens_remark(tokens: Formula, start: int, names: Names) -> bool:
    """The brackets of an expression hold no words and no relation."""
    depth, has_relation = 0, False
    for k in range(start, len(tokens)):
        depth += nesting(tokens[k])
        if depth == 0:
            return has_relation
        if depth == 1 and (tokens[k].text == "∀" or _is_prose(tokens, k, names)):
            return True
        has_relation |= depth == 1 and tokens[k].text in (*RELATIONS, "∈")
    return False


def _listed(formula: Formula) -> Iterator[Piece]:
    """Cut at commas, but for those in `a, b > 0`, in `0 < a, b < 1` and in `i = 1, …, n`."""
    parts, start = split(formula, ","), 0
    says = [relates(part) or bool(outermost(part, "∈", "⊂")) or not part for part in parts]
    for k, part in enumerate(parts):
        end = next((n for n in range(k + 1, len(parts)) if says[n]), len(parts))
        last = max((n for n in range(start, k + 1) if says[n]), default=None)
        listed = [t for each in parts[(last or start) + 1 : end] for t in each]
        is_range = last is not None and k + 1 < end and "…" in texts(listed) and _has_only_positions(listed)
        goes_on = k + 1 < len(parts) and parts[k + 1] and (last is None or is_range or _is_between(part, parts[k + 1]))
        if not (part and goes_on):
            yield from filter(None, _paraphrased(joined(parts[start : k + 1], ",")) if part else ())
            yield from "," * (k + 1 < len(parts))
            start = k + 1


def _is_between(left: Formula, right: Formula) -> bool:
    lower, upper = split(left, "<", "≤"), split(right, "<", "≤")
    is_bound = len(lower) == 2 == len(upper) and not any(map(is_letter, texts(lower[0])))
    return is_bound and bool(as_name(lower[1]) and as_name(upper[0]))


def _paraphrased(formula: Formula) -> list[Piece]:
    """rank(X) = k in words; {xᵢ}ᵢ₌₁ⁿ ⊂ ℝᵈ as a list; A = (aᵢⱼ) as A; (x, y) ∈ ℝ² as x, y ∈ ℝ."""
    source, (head, *rest) = Cursor(formula), split(formula, "∈", "⊂")
    if source.accept("rank", '"rank', "\\rank") and len(sides := split(source.rest, "=")) == 2 and all(sides):
        return [sides[0], "has rank", sides[1]]
    if source.accept("\\{") and "\\}" in texts(head):
        end = texts(head).index("\\}")
        members, source = head[1:end], Cursor(head[end + 1 :])
        below, above = source.script("_"), source.script("^")
        between = [t._replace(text=text) for t in below[:1] for text in ",…,"]
        return [joined([members, *rest], "∈"), *[below + between + above] * bool(above)]
    if re.fullmatch(r"\w=[(\[]\w_\{\w,?\w\}[)\]]", "".join(texts(head))):
        return [joined([head[:1], *rest], "∈")]
    if rest and texts(head[:1]) == ["("] and texts(rest[0]) == ["\\R", "^", str(len(split(head[1:-1], ",")))]:
        return [joined([head[1:-1], rest[0][:1]], "∈")]
    return [formula]


def _subscripts(formula: Formula) -> Iterator[str]:
    for k, token in enumerate(formula[:-1]):
        if token.text == "_" or texts(formula[k : k + 3]) == ["^", "{", "("]:
            script = itertools.takewhile(lambda text: text != "}", texts(formula[k + 1 : k + 12]))
            yield from script if formula[k + 1].text == "{" else [formula[k + 1].text]


def _has_only_positions(formula: Formula) -> bool:
    signs = (*"+-,…=≠<≤>≥∈∞×", "\\{", "\\}")
    return all(text.isalnum() or text in signs for text in texts(formula))


def _is_range(formula: Formula, names: Names, subscripts: set[str], is_after_for: bool) -> bool:
    letters = list(filter(is_letter, texts(formula)))
    if not _has_only_positions(formula) or any(
        names.knows(x) and not names.is_size(x) and x not in "ijkl" for x in letters
    ):
        return False
    if "…" in texts(formula) and "=" in texts(formula):
        return True
    if not relates(formula) and "∈" not in texts(formula):
        return is_after_for and bool(letters) and subscripts.issuperset(letters)
    return any(x in subscripts and not names.is_size(x) and (is_after_for or x in "ij") for x in letters)


def _kind(formula: Formula) -> str:
    if formula[0].text in (*RELATIONS, *ARROWS):
        return "C"
    if relates(formula):
        left, *right = split(formula, "=")
        name = left[: texts(left).index("(")] if texts(left[-1:]) == [")"] and "(" in texts(left) else left
        return "Q" if right and (as_name(name) or texts(left[-2:]) == ["^", "2"] and as_name(left[:-2])) else "R"
    if outermost(formula, "∈"):
        return "M"
    if formula[0].text in ("\\R", "\\N", "\\Z"):
        return "S"
    return "D" if "×" in texts(formula) and _has_only_positions(formula) else "E"


class Scanner:
    """Reads a phrase from left to right. A pattern matches whole words."""

    def __init__(self, phrase: Phrase) -> None:
        self.phrase, self.text, self.at = phrase, f"{phrase.text.rstrip(' ,;:')} . ".lstrip(), 0

    def sees(self, pattern: str) -> re.Match[str] | None:
        return re.compile(f"(?:{pattern}) ").match(self.text, self.at)

    def take(self, pattern: str) -> re.Match[str] | None:
        found = self.sees(pattern)
        self.at = found.end() if found else self.at
        return found

    def skip(self, pattern: str) -> None:
        while self.take(pattern):
            pass

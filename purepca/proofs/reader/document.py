"""A Markdown file as a script: what is assumed, what is claimed, what is cited, and where theorems begin and end."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Union

from ..kernel.terms import ONE, Fact, Term, inside
from . import wording
from .formulas import Formulas
from .names import Names
from .properties import PROPERTY
from .relations import SYMBOLS, Link, chain, quantified
from .remarks import GROUNDS, Remark, remarks
from .rows import CONDITION, balanced, reason, relates, trimmed, without_remarks, worded_condition
from .sentences import Piece, Sentence
from .tokens import ReadError, Token, is_letter, split, texts, tokenized

LONGEST = 1_000_000  # characters in a file
LONGEST_SENTENCE = 3_000  # characters of prose, where it declares or holds a display


class Assumption(NamedTuple):
    line: int
    facts: list[Fact]
    unread: list[str]
    is_example: bool = False  # then it is no hypothesis, and only guides the search for a witness


class Chain(NamedTuple):
    links: list[Link]
    together: Fact | None  # from the first side to the last
    supposing: Sequence[Fact] = ()  # what stands before a ⇒
    induction: Term | None = None
    unread: Sequence[str] = ()  # words of a condition on this chain alone


class Statement(NamedTuple):
    """What a theorem concludes. Its links are checked when the theorem ends."""

    links: list[Link]
    obtained: list[Term]


class Citation(NamedTuple):
    line: int
    name: str
    values: dict[str, list[Token]]
    names: Names  # the checker adds to these what the theorem obtains


class Heading(NamedTuple):
    line: int
    kind: str  # "Theorem", "Axiom" or "Mistake"; "" ends the one before
    name: str


Formula = tuple[str, int, bool]  # its LaTeX, its line, and whether it is displayed
Item = Union[Assumption, Chain, Statement, Citation, Heading, Remark]

_HIDDEN = re.compile(
    r"\A---\n.*?\n---\n|<!--.*?(?:-->|\Z)|^[ >]*(```+|~~~+)(?!math\b)[^\n]*\n.*?(^[ >]*\1[^\n]*$|\Z)"
    r"|^[ >]*```math\b.*?^[ >]*```",
    re.DOTALL | re.MULTILINE,
)
_SPAN = re.compile(  # displays are the groups a to d, and formulas in a line e to g
    r"\$\$(?P<a>.*?)\$\$|\\\[(?P<b>.*?)\\\]|```math(?P<c>.*?)```"
    r"|(?P<d>\\begin\{(?P<layout>(?:align|alignat|equation|gather|eqnarray|multline)\*?)\}.*?\\end\{(?P=layout)\})"
    r"|\$`(?P<e>.*?)`\$|\\\((?P<f>.*?)\\\)"
    r"|(?P<open>\$\$|\\[\[(]|\\begin\{(?:align|equation|gather|eqnarray|multline)(?:at)?\*?\})"
    r"|\\[$\\]|`[^`\n]*`|\$\d[\d,.]*(?= [a-z]{2}|[.,] )"
    r"|\$(?P<g>(?:[^$\n\\]|\\.|\n(?![ \t]*\n))+?)\$(?!\d)",
    re.DOTALL,
)
_MACRO = re.compile(
    r"\\(?:(?:re)?newcommand|def|(DeclareMathOperator))\*?\s*\{?(\\[a-zA-Z]+)\}?(?:\[(\d)\])?\s*"
    r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
)
_THEOREM = re.compile(r"(#+) +(Theorem|Lemma|Corollary|Axiom|Mistake) +`(\w+)`")
_UNCHECKED = re.compile(r"\\(approx|sim(eq)?|cong|propto|ll|gg|n(leq|geq|less|gtr|succ|prec)\w*|begin cases)")
_MARK = "\0"  # stands in the prose for a formula
_VERB = "Let|Define|Assume|Then|For example|By"
_OPENING = re.compile(
    rf"[*_]*(?:(?P<plain>{_VERB})\b(?!'s|’s| us\b| me\b)"
    r"|(?:(?:Now|Next|Also|Further(?:more)?|Moreover|Finally|First|Here|Throughout|From now on|In addition|[Ww]e"
    r"|[Ll]et us|[Ll]et['’]s|will|also|now|further),? )*(?P<loose>[Ss]uppose|assume|let(?! us|['’]s)|define)\b"
    rf"|(?:Consider|Given|Take|Fix|Set|Put|Write)\b(?=[^{_MARK}]*{_MARK}))[*_]*"
)
_LOOKING_BACK = re.compile(r"\(|[a-z]|(This|That|Here|The last)\b")  # a display's reason may come after it
_CAPITAL = re.compile(r"\s+[A-Z]")
_BREAK = re.compile(
    r"(?<!\bi\.e)(?<!\be\.g)[.!?][*_)]*(?=\s|$)|\n[ >]*(?=\n|[-*+] |\d+[.)] |#)"
    rf"|(?<![*_\w])(?=[*_]*(?:{_VERB})\b)"  # in the middle of a sentence, these would have no capital
)


def _blank(found: re.Match[str]) -> str:
    return found[0] if re.match(r"[ >]*```math", found[0]) else "\n" * found[0].count("\n")


class _Reader:
    def __init__(self, text: str) -> None:
        self.macros: dict[str, tuple[int, str]] = {}
        text = _MACRO.sub(self._macro, _HIDDEN.sub(_blank, text))
        sized = re.findall(r"R\}?\^(?:\{([^{}]*)\}|(\w))|\\sum_\{[^{}]*\}\^\{?(\w)|dots *, *(\w)\b", text)
        self.scopes = [
            (0, Names(frozenset(re.findall(r"[a-zA-Z]", re.sub(r"\\[a-z]+", "", "".join(map("".join, sized)) + " ")))))
        ]
        self.formulas: list[Formula] = []
        self.tied: list[tuple[Term, Term]] = []
        self.induction: list[Token] | None = None
        self.previous: list[Token] = []
        self.text, self.seen, self.line = text, 0, 1
        self.prose = _SPAN.sub(self._formula, text)

    def _macro(self, found: re.Match[str]) -> str:
        self.macros[found[2]] = int(found[3] or 0), rf"\operatorname{{{found[4]}}}" if found[1] else found[4]
        return "\n" * found[0].count("\n")

    def _formula(self, found: re.Match[str]) -> str:
        self.line += self.text.count("\n", self.seen, found.start())
        self.seen = found.start()
        if found["open"]:
            raise ReadError(self.line, f"this {found['open']} is never closed")
        for group in "abcdefg":
            if found[group] is not None:
                latex = re.sub(r"(?m)^[ \t]*>", "", found[group]) if "\n>" in found[group] else found[group]
                self.formulas.append((latex, self.line, group < "e"))
                has_stop = re.search(r"(?<!\.)\.\s*(\\end\{\w+\*?\}\s*)?$", latex)
                return _MARK + ("." if has_stop or group < "e" and _CAPITAL.match(self.text, found.end()) else "")
        return found[0]

    @property
    def names(self) -> Names:
        return self.scopes[-1][1]

    def items(self) -> Iterator[Item]:
        at, unfinished, sentences = 0, "", _sentences(self.prose)
        for sentence, following in zip(sentences, [*sentences[1:], ""]):
            if unfinished and sentence.startswith(_MARK):  # "Assume that", a blank line, and then a display
                sentence = f"{unfinished} {sentence}"
            verb = _OPENING.match(sentence)
            unfinished = (
                sentence
                if verb
                and verb["plain"] not in ("Then", "For example", "By")
                and re.search(r"(\b(that|by|as|and|Let|Define|Assume)|:)\s*$", sentence)
                else ""
            )
            if unfinished and _MARK not in sentence:
                continue
            unfinished = unfinished and verb[0] if verb else ""
            own = self.formulas[at : (at := at + sentence.count(_MARK))]
            looks_back = own and own[-1][2] and _LOOKING_BACK.match(following)
            ahead = following if looks_back else "", self.formulas[at : at + following.count(_MARK)]
            if len(sentence) > LONGEST_SENTENCE and (verb or any(displayed for _, _, displayed in own)):
                line = own[0][1] if own else self._line_of(sentence)
                raise ReadError(line, f"a sentence may have at most {LONGEST_SENTENCE:,} characters")
            try:
                yield from self._sentence(sentence, verb, own, ahead)
            except ReadError:
                raise
            except ValueError as error:
                raise ReadError(own[0][1] if own else self._line_of(sentence), str(error)) from None
            except RecursionError:
                raise ReadError(own[0][1], "this formula is too long, or nested too deeply") from None
        yield from self._close(0)

    def _line_of(self, sentence: str) -> int:
        return self.text.count("\n", 0, max(self.text.find(sentence.split(_MARK)[0]), 0)) + 1

    def _close(self, level: int) -> Iterator[Heading]:
        while len(self.scopes) > 1 and self.scopes[-1][0] >= level:
            self.scopes.pop()
            yield Heading(0, "", "")

    def _sentence(
        self, sentence: str, verb: re.Match[str] | None, formulas: list[Formula], ahead: tuple[str, list[Formula]]
    ) -> Iterator[Item]:
        if heading := re.match(r"#+(?= )", sentence):
            theorem = _THEOREM.match(sentence)
            yield from self._close(0 if theorem else len(heading[0]))
            if theorem:
                self.scopes.append((len(heading[0]), self.names.inner()))
                yield Heading(
                    self._line_of(theorem[0]),
                    theorem[2] if theorem[2] in ("Axiom", "Mistake") else "Theorem",
                    theorem[3],
                )
        kind = self._kind(verb, sentence[verb.end() :], formulas) if verb else ""
        kind = "" if kind in ("Then", "For example") and len(self.scopes) == 1 else kind
        words = sentence[verb.end() if verb and kind else 0 :].split(_MARK)
        is_plain, line = verb and verb["plain"], formulas[0][1] if formulas else 0
        is_prose = kind in ("", "By") and not sentence.startswith(("By `", "By [`", "By induction"))
        if kind not in ("", "By") and (formulas or kind == "Assume"):
            count = _declaring(kind, words, [displayed for _, _, displayed in formulas])
            line = line or self._line_of(sentence)
            try:
                if count or kind == "Assume":
                    yield self._declared(kind, self._mixed(words, formulas[:count]), line)
            except ValueError:
                if (
                    is_plain
                    or formulas
                    and words[0].strip() in ("", "that")
                    or any(r"\in" in latex for latex, _, _ in formulas[:count])
                ):
                    raise
                yield Assumption(line, [], [sentence.split(_MARK)[0].strip()])  # it may have been mere prose
            yield from self._after_definition(words[: count + 1], formulas[:count])
            formulas, words = formulas[count:], words[count:]
        elif kind == "By" and re.match(r" induction (on|over) $", words[0]) and formulas:
            self.induction = tokenized(*formulas[0][:2], self.macros)
        elif kind == "By" and (cited := re.match(r" \[?`(\w+)`", words[0])):
            values = {}
            for (latex, line, displayed), before in zip(formulas, words) if re.search(r"\bwith\s*$", words[0]) else ():
                if displayed or before is not words[0] and before.strip(" ,\n") not in ("", "and"):
                    break
                for part in split(tokenized(latex, line, self.macros), ","):
                    name, *value = split(part, "=")
                    if len(value) != 1:
                        raise ValueError("a theorem is cited as in: By `name` with $A = X^T X$ and $u = v$")
                    values["".join(text.strip("{}") for text in texts(name))] = value[0]
            yield Citation(formulas[0][1] if values else self._line_of(sentence), cited[1], values, self.names)
        elif (found := re.search(r"(?<!not )\b(assum|suppos)e[ds]?\b", sentence)) and PROPERTY.search(sentence):
            yield Assumption(line or self._line_of(sentence), [], [found[0]])
        yield from self._remarks(sentence, words, formulas, is_prose)
        yield from self._remarks(ahead[0], ahead[0].split(_MARK), ahead[1], True) if ahead[0] else ()
        for k, (latex, line, displayed) in enumerate(formulas):
            if displayed:
                clauses = [self._clause(words[at:], formulas[at:]) for at in (0, k + 1)]
                yield from self._display(tokenized(latex, line, self.macros), clauses)

    def _after_definition(self, words: list[str], formulas: list[Formula]) -> Iterator[Remark]:
        """The words after a definition are not assumed, so 'where $A$ is symmetric' is a remark there."""
        start = max((k + 1 for k, (latex, _, _) in enumerate(formulas) if "=" in latex), default=0)
        joins = start and re.search(r"\b(where|with|for|when)\b", words[start])
        if joins and PROPERTY.search(" ".join(rest := [words[start][joins.end() :], *words[start + 1 :]])):
            yield from remarks(self._mixed(rest, formulas[start:]), self.names, formulas[0][1])

    def _remarks(self, sentence: str, words: list[str], formulas: list[Formula], is_prose: bool) -> Iterator[Remark]:
        """From the words between a sentence's displays, but for those that declare or are a display's condition."""
        cuts = [k for k, (_, _, displayed) in enumerate(formulas) if displayed]
        for start, end in list(zip([0, *(k + 1 for k in cuts)], [*cuts, len(formulas)]))[not is_prose :]:
            own = words[start : end + 1]
            is_condition = cuts and re.match(rf"[\s,(*_]*{CONDITION}", own[0], re.IGNORECASE)
            if len(sentence) <= LONGEST_SENTENCE and (not is_condition or re.search(GROUNDS, " ".join(own))):
                with contextlib.suppress(ReadError):  # a formula in prose need not be one that can be read
                    for remark in remarks(self._mixed(own, formulas[start:end]), self.names, 0):
                        line = formulas[min(start, len(formulas) - 1)][1] if formulas else self._line_of(sentence)
                        yield remark._replace(line=line)

    def _kind(self, verb: re.Match[str], rest: str, formulas: list[Formula]) -> str:
        """Which plain verb an opening stands for. 'Suppose we have data' is prose, and 'Take' only brings in names."""
        if verb["plain"]:
            return verb["plain"]
        written = [texts(tokenized(latex, line, self.macros)) for latex, line, _ in formulas]
        if verb["loose"]:
            named = (name for name, x in self.names.meanings.items() if x.op != "size")
            marks = {"∈", "×", "\\R", *SYMBOLS, *(name.partition("_")[0] for name in named)}
            says = PROPERTY.search(rest) or any(marks.intersection(each) for each in written)
            return verb["loose"].capitalize().replace("Suppose", "Assume") if says else ""
        name, *more = written[0] or [""]
        is_new = is_letter(name) and name not in self.names.meanings and name not in self.names.functions
        is_direct = rest.lstrip().startswith(_MARK) and not formulas[0][2]
        return "Let" if is_new and ("∈" in more or is_direct and set(SYMBOLS) & set(more)) else ""

    def _mixed(self, words: list[str], formulas: list[Formula]) -> list[Piece]:
        pieces: list[Piece] = [words[0]]
        for (latex, line, _), after in zip(formulas, words[1:]):
            pieces += [*self._pieces(tokenized(latex, line, self.macros)), after]
        return pieces

    def _clause(self, words: list[str], formulas: list[Formula]) -> list[Piece]:
        """The condition that these words open with, if any: 'If $a > 0$, then' or 'where $A$ is symmetric'."""
        if not (found := re.match(rf"[\s,(*_]*{CONDITION}", words[0], re.IGNORECASE)):
            return []
        words = [words[0][found.end() :], *words[1:]]
        for k, each in enumerate(words):
            words[k], *rest = re.split(r",? *\b(?:then|we|this|it)\b", each)
            if rest or k == len(formulas) or formulas[k][2]:
                break
        return self._mixed(words, formulas[:k])

    def _supposed(self, pieces: list[Piece], line: int) -> tuple[list[Fact], list[str]]:
        """What a condition on one display says, and its unread words. A reason or a mere remark says nothing."""
        words = " ".join(piece for piece in pieces if isinstance(piece, str))
        relates = any(len(split(piece, *SYMBOLS)) > 1 for piece in pieces if not isinstance(piece, str))
        describes = PROPERTY.search(words) or pieces[2:] and re.match(r"\s*(is|are|has|have)\b", str(pieces[2]))
        if not (relates or describes) or re.search(r"\b(use[ds]?|using|since|because|by)\b", words):
            return [], []
        try:
            return Sentence(self.names.inner(), "Assume", pieces, line, self.tied).result[:2]
        except ValueError:
            return [], ["the condition"]

    def _pieces(self, tokens: list[Token]) -> Iterator[Piece]:
        r"""A formula in a sentence, cut at each `\text{and}`."""
        tokens = balanced(trimmed(tokens))
        ands = [k for k, token in enumerate(tokens) if token.text in ('"and', '"with', '"where')]
        for start, end in zip([-1, *ands], [*ands, len(tokens)]):
            yield from [" and "] * (start >= 0) + [part for part in [trimmed(tokens[start + 1 : end])] if part]

    def _declared(self, kind: str, pieces: list[Piece], line: int) -> Item:
        facts, unread, variables = Sentence(
            self.names, kind if kind in ("Let", "Define") else "Assume", pieces, line, self.tied
        ).result
        if kind == "For example":
            return Assumption(line, facts, [], True)
        if kind == "Then":
            if unread:
                raise ValueError(f"a theorem's conclusion may not have the word '{unread[0]}'")
            return Statement([Link(line, (fact,)) for fact in facts], variables)
        for fact in facts:
            if (
                kind != "Define"
                and fact.relation == "="
                and fact.left.op == "variable"
                and fact.left not in inside(fact.right)
            ):
                self.tied.append((fact.left, fact.right))
        return Assumption(line, facts, unread)

    def _display(self, tokens: list[Token], clauses: list[list[Piece]]) -> Iterator[Chain | Remark]:
        rows: list[list[Token]] = []
        for written in split(balanced(tokens), "\\\\"):
            written, clause = worded_condition(written)
            yield from remarks(reason(written), self.names, tokens[0].line) if written else ()
            row, clauses = without_remarks(written), [*clauses, clause]
            if (
                row
                and rows
                and (
                    row[0].text in (*SYMBOLS, *"+-·×⇒⇔")
                    or rows[-1][-1].text in (*SYMBOLS, *"+-·×⇒⇔")
                    or len(split(rows[-1], *SYMBOLS)) == 1
                )
            ):
                rows[-1] += row
            elif row:
                rows.append(row)
        conditions = [self._supposed(clause, tokens[0].line) for clause in clauses if clause and tokens]
        given, unread = [f for facts, _ in conditions for f in facts], [w for _, words in conditions for w in words]
        if len(rows) > 1 and any(clauses[2:]) or any(fact.free for fact in given):  # it may not be meant for every row
            given, unread = [], [*unread, *["the condition"] * bool(given)]
        for row in rows:
            formula, ranges = quantified(row)
            parts = [part for part in map(trimmed, split(formula, ",", ";", '"and')) if part]
            cut = next(
                (
                    k
                    for k, part in enumerate(parts)
                    if k
                    and texts(part)[1:2] in (["="], ["∈"])
                    and any("…" in texts(p) for p in parts[k:])
                    and part[0].text not in self.names.meanings
                ),
                len(parts),
            )
            ranges = [token for part in parts[cut:] for token in (*part, part[0]._replace(text=","))] + ranges
            parts = parts[:cut]
            while parts[1:] and texts(parts[-1])[0] == "(" and texts(parts[-1])[-1] == ")" and not relates(parts[-1]):
                ranges += remark if relates(remark := parts.pop()[1:-1]) else []  # (i ≠ j), or a label
            if len(set(map(relates, parts))) > 1:
                raise ReadError(row[0].line, "a comma or a gap leaves a formula with no relation: write each one out")
            for part in parts:
                for each in self._implications(self.previous + part if part[0].text in SYMBOLS else part, ranges):
                    yield each._replace(supposing=(*given, *each.supposing), unread=unread)
        self.induction = None

    def _implications(self, tokens: list[Token], ranges: list[Token]) -> Iterator[Chain]:
        """In A ⇒ B, the steps of B are checked supposing A. In A ⇔ B, those of A are also checked supposing B."""
        arrows, supposed, before = [t.text for t in tokens if t.text in "⇒⇔"], list[Fact](), None
        parts = split(tokens, "⇒", "⇔")
        for arrow, part in zip(["", *arrows], parts):
            if part and len(split(part, *SYMBOLS)) == 1 and not arrows:
                self.previous = part
                if any(map(_UNCHECKED.fullmatch, texts(part))):
                    raise ReadError(part[0].line, "only =, ≠, <, ≤ and ⪯, and their mirrors, are checked")
                if part[0].text in "({" and relates(part[1:-1]):
                    yield from self._implications(part[1:-1], ranges)
            elif part:
                this = self._chain(part, ranges)
                if before is not None or not arrows or not parts[0]:
                    yield this._replace(supposing=(*this.supposing, *supposed))
                facts = [fact for link in this.links for fact in link.facts]
                if arrow == "⇔" and before:
                    yield before._replace(supposing=(*before.supposing, *facts))
                if arrows and any(fact.free for fact in facts):
                    raise ValueError("an implication is read only between formulas without free subscripts")
                supposed, before = supposed + facts * bool(parts[0]), this

    def _chain(self, tokens: list[Token], ranges: list[Token]) -> Chain:
        reader = Formulas(self.names, self.tied)
        written = [t for t in ranges if t.text not in "()"]
        letters = [self.names.meanings.get(text) for text in texts(written) if is_letter(text)]
        is_variable = letters and letters[0] and letters[0].op != "size" and texts(written)[0] not in "ijkl"
        if is_variable and not set(SYMBOLS) & set(texts(written)):
            written = []  # "for all x" says nothing new of a declared x
        elif is_variable or letters and all(letters) and relates(written) and "…" not in texts(written):
            parts = filter(None, split(ranges if "(" in texts(ranges[1:]) else written, ","))
            supposing = [fact for part in parts for link in chain(reader, part)[0] for fact in link.facts]
            return Chain(*chain(reader, tokens), supposing)
        guard = reader.ranged(written, None, False)[1] if written else ONE
        links, together = chain(reader, tokens, guard)
        self.previous = split(tokens, *SYMBOLS)[-1]
        if not self.induction:
            return Chain(links, together)
        name, found = self.induction[0].text, inside(*(x for link in links for fact in link.facts for x in fact.terms))
        choices = [i for link in links for i in link.facts[0].free if i.args[0] == name] or [
            x for x in found if x.op == "size" and x.args[0] == name
        ]
        if not choices or len(links) != 1:
            raise ValueError(
                f"an induction on {name} needs a display with one relation, in which {name} is a whole number"
            )
        return Chain(links, together, (), choices[0])


def _sentences(prose: str) -> list[str]:
    """Blank lines around a display do not part it from its 'If …, then' or its 'where …'."""
    result: list[str] = []
    for each in filter(str.strip, _BREAK.split(re.sub(r"(?m)^(#+ .*)$", r"\1\n", prose))):
        each, last = re.sub(r"\A[\s>]*([-*+] |\d+[.)] )?\s*", "", each), "".join(result[-1:]).rstrip()
        opens = re.match(CONDITION, last, re.IGNORECASE) and re.search(r"(\b(then|have|get|obtain)|[,:])$", last)
        if (
            len(last) <= LONGEST_SENTENCE
            and not _OPENING.match(last)
            and (opens and each.startswith(_MARK) or last.endswith(_MARK) and re.match(CONDITION, each))
        ):
            result[-1] += " " + each
        elif re.match(r"[*_]*Define\b", each):
            result += re.split(r"\band\s+(?=(?:assume|suppose)\b)", each)
        else:
            result.append(each)
    return result


def _declaring(kind: str, words: list[str], displayed: list[bool]) -> int:
    """How many of a sentence's formulas belong to it. A display does only if the words lead into it."""
    for k, before in enumerate(words[:-1]):
        leads = k == 0 or re.search(r"\b(that|by|as|and|with|where|satisfy|satisfies|satisfying)\W*$", before)
        consequence = k and wording.CONSEQUENCE.search(before)
        if consequence or displayed[k] and (not leads or k and re.search(r"\bso that\W*$", before)):
            words[k] = before[: consequence.start()] if consequence else before
            return k
    return len(displayed)


def read(text: str) -> Iterator[Item]:
    """The items in order. Each must be dealt with before the next is read, since a citation may declare names."""
    if len(text) > LONGEST:
        raise ReadError(1, f"a derivation may have at most {LONGEST:,} characters")
    return _Reader(text.replace("\r\n", "\n").replace(_MARK, " ")).items()

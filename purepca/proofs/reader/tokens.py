r"""LaTeX without its typography: `\left( \mathbf{x}^\top \right)` gives the tokens of `(x^T)`."""

from __future__ import annotations

import contextlib
import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

LONGEST = 10_000  # tokens in a formula


class ReadError(ValueError):
    """A derivation cannot be read, or its shapes do not fit."""

    def __init__(self, line: int, complaint: str) -> None:
        super().__init__(f"line {line}: {complaint}")
        self.line = line


@contextlib.contextmanager
def on_line(line: int) -> Iterator[None]:
    """Give this line to a complaint that has none yet."""
    try:
        yield
    except ReadError:
        raise
    except ValueError as error:
        raise ReadError(line, str(error)) from None
    except RecursionError:
        raise ReadError(line, "this formula is too long, or nested too deeply") from None


class Token(NamedTuple):
    text: str  # a letter with its accents, a name such as RSS, digits, a symbol, a \command, or "some words
    line: int
    spaced: bool = False  # whether a space comes before it


Formula = list[Token]
Macros = dict[str, tuple[int, str]]  # how many arguments each takes, and its body


def _pairs(text: str) -> dict[str, str]:
    return {name: each.split()[0] for each in text.split(";") for name in each.split()[1:]}


_LETTERS = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi
psi omega"""
_SPELLINGS = {
    **{
        f"\\{prefix}{name}": unicodedata.lookup(f"greek small letter {name.replace('mbda', 'mda')}")
        for name in _LETTERS.split()
        for prefix in ("", "var")
    },
    **{
        f"\\{name.title()}": unicodedata.lookup(f"greek capital letter {name.replace('mbda', 'mda')}")
        for name in _LETTERS.split()
    },
    **_pairs(
        r"""≤ \le \leq \leqslant <= ⩽; ≥ \ge \geq \geqslant >= ⩾; ≠ \ne \neq != \not=; < \lt; > \gt;
        = := ≔ \coloneqq \triangleq \equiv \doteq; ⪰ \succeq \succcurlyeq; ≻ \succ; ⪯ \preceq \preccurlyeq; ≺ \prec;
        ⊥ \perp \bot; ∈ \in; ∀ \forall; ∞ \infty; ℓ \ell; ⊤ \top \intercal \transpose; - −; ' \prime ’;
        ⇒ \implies \Rightarrow \Longrightarrow ⟹; ⇔ \iff \Leftrightarrow \Longleftrightarrow ⟺;
        · \cdot ⋅ \bullet; * \ast \star; × \times; / \div; ⊙ \odot \circ; … \dots \ldots \cdots \dotsc \dotsb ... ..;
        | \vert \lvert \rvert \mid; ‖ \| \Vert \lVert \rVert ∥; ⟨ \langle; ⟩ \rangle; [ \lbrack; ] \rbrack;
        \{ \lbrace; \} \rbrace; \frac \dfrac \tfrac \cfrac; \sum ∑; \prod ∏; \nabla ∇; \partial ∂; \sqrt √;
        \tr \Tr \trace \Trace; \log \ln; \diag \Diag; \quad \qquad; \\ \cr \newline; : \colon;
        ⊂ \subset \subseteq; † \dagger"""
    ),
}
FUNCTIONS = [r"\tr", r"\det", r"\log", r"\exp", r"\cos", r"\sin", r"\diag", r"\max", r"\min"]
RELATIONS = ("=", "≠", "<", "≤", ">", "≥", "⪰", "≻", "⪯", "≺", "⊥")
ARROWS = ("⇒", "⇔")
_ACCENTS = _pairs(
    "\u0304 \\bar \\overline; \u0302 \\hat \\widehat; \u0303 \\tilde \\widetilde; \u0307 \\dot; \u030c \\check;"
    "\u0330 \\mathcal \\mathscr"
)
_FONTS = re.compile(r"\\(math(bf|it|sf|bb|ds|bbm|rm)|boldsymbol|bm|pmb|vec)")
_WORDS = re.compile(r"\\(text(rm|it|bf|sf|normal)?|mbox|operatorname|mathop|intertext)")
_SKIPPED = re.compile(
    r"\\([bB]igg?[lrm]?|left|right|middle|(display|text|script)style|(no)?limits|nonumber|notag|[,;:! \n>]?|"
    r"(thin|en)space|bf|rm|sf|cancel|underline|checkmark|blacksquare|square|qed|therefore)|~"
)
_NOTES = re.compile(r"\\(tag|label|(text)?color|hspace|phantom|overset|stackrel|underset)")  # their first argument
_WRAPPERS = re.compile(r"\\(textcolor|overset|stackrel|underset|boxed|mathrel)")  # their last argument is read
_LAYOUTS = re.compile(r"(align(ed)?(at)?|equation|gather(ed)?|split|eqnarray|multline)\*?")
_TOKEN = re.compile(
    r"\\not=|(?P<row>\\\\)\[-?[\d.]+[a-z]{2}\]|(?P<size>\\left|\\right)\.|\\[a-zA-Z]+|\\.|\d+\.\d+|\d+|\.\.\.?|[<>!:]=|%.*"
    r"|(?P<function>(?<![a-zA-Z])(?:[tT]r(?:ace)?|det|diag)(?=\s*(?:\(|\\left)))|[^\W\d_][\u0300-\u036f]*|\S"
)
_UNICODE = {
    **{digit: ["^", str(k)] for k, digit in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{digit: ["_", str(k)] for k, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{"ᵀ": ["^", "⊤"], "ᵢ": ["_", "i"], "ⱼ": ["_", "j"], "ℝ": ["\\R"], "ℕ": ["\\N"], "ℤ": ["\\Z"]},
}


def is_letter(text: str) -> bool:
    return text[:1].isalpha()


def texts(tokens: Sequence[Token]) -> list[str]:
    return [token.text for token in tokens]


def nesting(token: Token) -> int:
    """1 for an opening bracket, −1 for a closing one, and otherwise 0."""
    opens = token.text in ("(", "[", "{", "\\{", "⟨") or token.text.startswith("\\begin")
    return opens - (token.text in (")", "]", "}", "\\}", "⟩") or token.text.startswith("\\end"))


def outermost(tokens: Sequence[Token], *wanted: str) -> list[int]:
    """Where the wanted symbols stand outside all brackets."""
    depths = itertools.accumulate(map(nesting, tokens))
    return [k for k, (token, depth) in enumerate(zip(tokens, depths)) if depth == 0 and token.text in wanted]


def split(tokens: Sequence[Token], *separators: str) -> list[Formula]:
    cuts = outermost(tokens, *separators)
    return [list(tokens[start + 1 : end]) for start, end in zip([-1, *cuts], [*cuts, len(tokens)])]


def joined(parts: Sequence[Formula], separator: str) -> Formula:
    return [token for part in parts if part for token in (part[0]._replace(text=separator), *part)][1:]


def relates(tokens: Sequence[Token]) -> bool:
    return bool(outermost(tokens, *RELATIONS, *ARROWS))


class Cursor:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens, self.at = list(tokens), 0

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.at + ahead].text if self.at + ahead < len(self.tokens) else ""

    @property
    def rest(self) -> Formula:
        return self.tokens[self.at :]

    def take(self) -> str:
        text, self.at = self.peek(), self.at + 1
        return text

    def accept(self, *texts: str) -> str:
        return self.take() if self.peek() in texts else ""

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.surprise(f"where {text} should be")

    def surprise(self, where: str = "here") -> ReadError:
        line = self.tokens[min(self.at, len(self.tokens) - 1)].line
        return ReadError(line, f"cannot read {self.peek().lstrip(chr(34)) or 'the end of the formula'} {where}")

    def argument(self) -> Formula:
        r"""A group without its braces, or one character: \frac12 is a half, and x^23 is x² times 3."""
        if not self.peek():
            raise self.surprise("where an argument should be")
        token, start = self.tokens[self.at], self.at
        if len(token.text) > 1 and token.text[0].isdigit():
            self.tokens[start : start + 1] = token._replace(text=token.text[0]), token._replace(text=token.text[1:])
        depth = int(self.take() == "{")
        while depth:
            if not self.peek():
                raise self.surprise("where } should be")
            depth += {"{": 1, "}": -1}.get(self.take(), 0)
        return self.tokens[start + 1 : self.at - 1] if token.text == "{" else self.tokens[start : self.at]

    def script(self, mark: str) -> Formula:
        """The subscript or the exponent that comes next, if one does."""
        return self.argument() if self.accept(mark) else []


def tokenized(latex: str, line: int, macros: Macros, depth: int = 0) -> Formula:
    raw, seen = Formula(), 0
    for found in _TOKEN.finditer(latex):
        line += latex.count("\n", seen, found.start())
        spaced, seen = latex[found.start() - 1 : found.start()].isspace(), found.start()
        text = "\\" + found[0] if found["function"] else found["row"] or found["size"] or found[0]
        if not text.startswith("%"):
            spelt = _UNICODE.get(text, [unicodedata.normalize("NFD", text) if is_letter(text) else text])
            raw += [Token(each, line, spaced) for each in spelt]
    tokens = list(itertools.islice(_plain(raw, macros, depth), LONGEST + 1)) if depth <= 8 else None
    if tokens is None or len(tokens) > LONGEST:
        raise ReadError(line, f"a formula may have at most {LONGEST:,} symbols, and macros nested 8 deep")
    return tokens


def _source(raw: Formula) -> str:
    return re.sub(" +", " ", "".join(" " * t.spaced + t.text + " " * t.text.startswith("\\") for t in raw)).strip()


def _plain(raw: Formula, macros: Macros, depth: int) -> Iterator[Token]:
    source = Cursor(raw)
    while source.peek():
        token, text = source.tokens[source.at], source.take()
        if text in macros:
            count, body = macros[text]
            source.accept("*" if count else "none")
            for k in range(1, count + 1):
                body = body.replace(f"#{k}", f" {_source(source.argument())} ")
            others = {name: macro for name, macro in macros.items() if name != text}
            yield from (t._replace(line=token.line) for t in tokenized(body, token.line, others, depth + 1))
        elif _NOTES.fullmatch(text) or _WRAPPERS.fullmatch(text):
            source.accept("*")
            note = source.argument() if _NOTES.fullmatch(text) else []
            if _WRAPPERS.fullmatch(text) and relates(note := list(_plain(note, macros, depth))):  # a reason over =
                yield from (token._replace(text="("), token._replace(text='"by'), *note, token._replace(text=")"))
            if _WRAPPERS.fullmatch(text):
                yield from _plain(source.argument(), macros, depth)
        elif text in ("\\underbrace", "\\overbrace"):
            yield from (token._replace(text="{"), *_plain(source.argument(), macros, depth), token._replace(text="}"))
            source.script("_" if text == "\\underbrace" else "^")
        elif text in ("\\begin", "\\end"):
            name = _source(source.argument())
            if text == "\\begin" and name.startswith(("array", "alignat", "alignedat")):
                source.argument()
            if not _LAYOUTS.fullmatch(name):
                yield token._replace(text=f"{text} {name}")
        elif text == "\\mathbf" and source.at > 1 and raw[source.at - 2].text == "\\in":
            yield token._replace(text="\\" + _source(source.argument()))  # a bold R is elsewhere a matrix
        elif _WORDS.fullmatch(text) or _FONTS.fullmatch(text) or text in _ACCENTS:
            source.accept("*")
            yield from _styled(token, source.argument(), macros, depth)
        elif not _SKIPPED.fullmatch(text):
            yield token._replace(text=_SPELLINGS.get(text, text))


def _styled(command: Token, raw: Formula, macros: Macros, depth: int) -> Iterator[Token]:
    name, written = command.text, _source(raw)
    if (function := _SPELLINGS.get(f"\\{written}", f"\\{written}")) in FUNCTIONS:
        yield command._replace(text=function)
    elif name == "\\mathbb" and written in ("R", "N", "Z", "C"):
        yield command._replace(text=f"\\{written}")
    elif written == "1" and _FONTS.fullmatch(name):
        yield command._replace(text="\\ones")
    elif name in ("\\operatorname", "\\mathrm") and written.isalpha() and written not in ("and", "for", "if", "where"):
        yield command._replace(text=written)
    elif (_WORDS.fullmatch(name) or name == "\\mathrm" and written.isalpha()) and len(written) != 1:
        for k, part in enumerate(written.split("$")):
            words = (each.strip() for each in re.split(r"([()\[\]])", part) if each.strip())
            plain = (command._replace(text=each if each in "()[]" else f'"{each}') for each in words)
            yield from tokenized(part, command.line, macros, depth) if k % 2 else plain
    else:
        inner = list(_plain(raw, macros, depth))
        if name in _ACCENTS:
            inner = [t for t in inner if t.text not in "{}"] if "_" not in texts(inner) else inner
            if not inner or not is_letter(inner[0].text) or texts(inner[1:2]) not in ([], ["_"]):
                raise ReadError(command.line, f"{name} is read only on a single letter")
            inner[0] = inner[0]._replace(text=inner[0].text + _ACCENTS[name])
        yield from (t._replace(spaced=command.spaced) if k == 0 else t for k, t in enumerate(inner))

r"""LaTeX without its typography: `\left( \mathbf{x}^\top \right)` gives the tokens of `(x^T)`."""

from __future__ import annotations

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


class Token(NamedTuple):
    text: str  # a letter with its accents, digits, a symbol, a \command, or "a word
    line: int
    spaced: bool = False  # whether a space comes before it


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
        = := \coloneqq \triangleq \equiv \doteq; ⪰ \succeq \succcurlyeq; ≻ \succ; ⪯ \preceq \preccurlyeq; ≺ \prec;
        ⊥ \perp \bot; ∈ \in; ∀ \forall; ∞ \infty; ℓ \ell; ⊤ \top \intercal \transpose; - −; ' \prime ’;
        ⇒ \implies \Rightarrow \Longrightarrow ⟹; ⇔ \iff \Leftrightarrow \Longleftrightarrow ⟺;
        · \cdot \ast ⋅ \bullet; × \times; / \div; ⊙ \odot \circ; … \dots \ldots \cdots \dotsc \dotsb ... ..;
        | \vert \lvert \rvert \mid; ‖ \| \Vert \lVert \rVert ∥; ⟨ \langle; ⟩ \rangle; [ \lbrack; ] \rbrack;
        \{ \lbrace; \} \rbrace; \frac \dfrac \tfrac \cfrac; \sum ∑; \prod ∏; \nabla ∇; \partial ∂; \sqrt √;
        \tr \Tr \trace \Trace; \log \ln; \diag \Diag; \quad \qquad; \\ \cr \newline; : \colon"""
    ),
}
FUNCTIONS = [r"\tr", r"\det", r"\log", r"\exp", r"\cos", r"\sin", r"\diag", r"\max", r"\min"]
_ACCENTS = _pairs(
    "\u0304 \\bar \\overline; \u0302 \\hat \\widehat; \u0303 \\tilde \\widetilde; \u0307 \\dot; \u030c \\check"
)
_FONTS = re.compile(r"\\(math(bf|it|sf|bb|ds|bbm|cal|scr|rm)|boldsymbol|bm|pmb|vec)")
_WORDS = re.compile(r"\\(text(rm|it|bf)?|mbox|operatorname|mathop|intertext)")
_SKIPPED = re.compile(
    r"\\([bB]igg?[lrm]?|left|right|middle|(display|text|script)style|(no)?limits|nonumber|notag|[,;:! \n>]|"
    r"(thin|en)space|bf|rm|boxed|underbrace|overbrace|cancel|underline|mathrel|checkmark|blacksquare|square|qed|therefore)|~"
)
_DROPPED = re.compile(r"\\(tag|label|(text)?color|hspace|phantom|overset|stackrel|underset)")  # with an argument
_LAYOUTS = re.compile(r"(aligned|align|alignat|alignedat|equation|gather|gathered|split|eqnarray|multline)\*?")
_TOKEN = re.compile(r"\\not=|\\[a-zA-Z]+|\\.|\d+\.\d+|\d+|\.\.\.?|[<>!:]=|%.*|[^\W\d_][\u0300-\u036f]*|\S")
_SCRIPTS = {**{c: ["^", str(k)] for k, c in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}, "ᵀ": ["^", "⊤"], "ℝ": ["\\R"], "ℕ": ["\\N"]}


def is_letter(text: str) -> bool:
    return text[:1].isalpha()


def group_end(tokens: Sequence[Token], start: int) -> int:
    """Just past the token at `start`, or past the braces that open there."""
    depth = 0
    for at in range(start, len(tokens)):
        depth += (tokens[at].text == "{") - (tokens[at].text == "}")
        if depth <= 0:
            return at + 1
    raise ReadError(tokens[-1].line, "a { is never closed, or a command lacks its argument")


def tokenized(latex: str, line: int, macros: dict[str, tuple[int, str]] | None = None, depth: int = 0) -> list[Token]:
    raw, seen = [], 0
    for found in _TOKEN.finditer(latex):
        line += latex.count("\n", seen, found.start())
        spaced, seen = latex[found.start() - 1 : found.start()].isspace(), found.start()
        if not found[0].startswith("%"):
            raw += [
                Token(text, line, spaced)
                for text in _SCRIPTS.get(
                    found[0], [unicodedata.normalize("NFD", found[0]) if is_letter(found[0]) else found[0]]
                )
            ]
    tokens = list(itertools.islice(_plain(raw, macros or {}, depth), LONGEST + 1))
    if len(tokens) > LONGEST or depth > 8:
        raise ReadError(line, f"a formula may have at most {LONGEST:,} symbols, and macros nested 8 deep")
    return tokens


def _plain(raw: list[Token], macros: dict[str, tuple[int, str]], depth: int) -> Iterator[Token]:
    at = 0

    def argument() -> list[Token]:
        nonlocal at
        start = at = at + (raw[at : at + 1] and raw[at].text == "*" or 0)
        at = group_end(raw, start)
        return raw[start + 1 : at - 1] if raw[start].text == "{" else raw[start:at]

    while at < len(raw):
        token, at = raw[at], at + 1
        text = token.text
        if text in macros:
            count, body = macros[text]
            values = [
                "".join(" " * t.spaced + t.text + " " * t.text.startswith("\\") for t in argument())
                for _ in range(count)
            ]
            inner = {name: macro for name, macro in macros.items() if name != text}
            for k, value in enumerate(values, 1):
                body = body.replace(f"#{k}", value)
            yield from (t._replace(line=token.line) for t in tokenized(body, token.line, inner, depth + 1))
        elif _DROPPED.fullmatch(text):
            argument()
            yield from _plain(argument(), macros, depth) if text.endswith(("set", "rel", "textcolor")) else ()
        elif text in ("\\underbrace", "\\overbrace"):
            yield from (token._replace(text="{"), *_plain(argument(), macros, depth), token._replace(text="}"))
            if at < len(raw) and raw[at].text in "_^":
                at += 1
                argument()
        elif text in ("\\boxed", "\\mathrel"):
            yield from _plain(argument(), macros, depth)
        elif _SKIPPED.fullmatch(text) or text == "\\":
            at += text in ("\\left", "\\right") and at < len(raw) and raw[at].text == "."
        elif text in ("\\begin", "\\end"):
            name = "".join(t.text for t in argument())
            if text == "\\begin" and name in ("array", "alignat", "alignat*", "alignedat"):
                argument()
            if not _LAYOUTS.fullmatch(name):
                yield token._replace(text=f"{text} {name}")
        elif _WORDS.fullmatch(text) or _FONTS.fullmatch(text) or text in _ACCENTS:
            yield from _styled(token, argument(), macros, depth)
        elif text == "\\\\" and (
            gap := re.match(r"\[-?[\d.]+(pt|em|ex|mm|cm)\]", "".join(t.text for t in raw[at : at + 7]))
        ):
            at = 1 + next(k for k in range(at, len(raw)) if raw[k].text == "]") if gap else at
            yield token
        else:
            yield token._replace(text=_SPELLINGS.get(text, text))


def _styled(command: Token, raw: list[Token], macros: dict[str, tuple[int, str]], depth: int) -> Iterator[Token]:
    name, written = command.text, "".join(" " * t.spaced + t.text for t in raw).strip()
    if (function := _SPELLINGS.get(f"\\{written}", f"\\{written}")) in FUNCTIONS:
        yield command._replace(text=function)
    elif name in ("\\mathbb", "\\mathbf") and written in ("R", "N", "Z", "C")[: 4 if name == "\\mathbb" else 0]:
        yield command._replace(text=f"\\{written}")
    elif written == "1" and _FONTS.fullmatch(name):
        yield command._replace(text="\\ones")
    elif _WORDS.fullmatch(name) and len(written) != 1 or name == "\\mathrm" and len(written) > 1 and written.isalpha():
        for k, part in enumerate(written.split("$")):
            if k % 2:
                yield from tokenized(part, command.line, macros)
            elif part.strip():
                yield command._replace(text='"' + part.strip())
    else:
        inner = list(_plain(raw, macros, depth))
        if name in _ACCENTS or name in ("\\mathcal", "\\mathscr"):
            letters = [t for t in inner if t.text not in "{}"]
            if not letters or not is_letter(letters[0].text) or letters[1:] and letters[1].text != "_":
                raise ReadError(command.line, f"{name} is read only on a single letter")
            inner[inner.index(letters[0])] = letters[0]._replace(text=letters[0].text + _ACCENTS.get(name, "\u0330"))
        yield from (t._replace(spaced=command.spaced) if k == 0 else t for k, t in enumerate(inner))


class Cursor:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens, self.at = list(tokens), 0

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.at + ahead].text if self.at + ahead < len(self.tokens) else ""

    @property
    def line(self) -> int:
        return self.tokens[min(self.at, len(self.tokens) - 1)].line if self.tokens else 0

    def take(self) -> str:
        text, self.at = self.peek(), self.at + 1
        return text

    def accept(self, *texts: str) -> str:
        return self.take() if self.peek() in texts else ""

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.surprise(f"where {text} should be")

    def surprise(self, where: str = "here") -> ValueError:
        return ValueError(f"cannot read {self.peek().lstrip(chr(34)) or 'the end of the formula'} {where}")

    def argument(self) -> list[Token]:
        r"""A group without its braces, or one character: \frac12 is a half, and x^23 is x² times 3."""
        if not self.peek():
            raise self.surprise("where an argument should be")
        token = self.tokens[self.at]
        if len(token.text) > 1 and token.text[0].isdigit():
            self.tokens[self.at : self.at + 1] = token._replace(text=token.text[0]), token._replace(text=token.text[1:])
        start, self.at = self.at, group_end(self.tokens, self.at)
        return self.tokens[start + 1 : self.at - 1] if token.text == "{" else self.tokens[start : self.at]


def split(tokens: Sequence[Token], *separators: str) -> list[list[Token]]:
    """At the separators that are outside all brackets."""
    parts, depth = [list[Token]()], 0
    for token in tokens:
        depth += token.text in ("(", "[", "{", "\\{", "⟨") or token.text.startswith("\\begin")
        depth -= token.text in (")", "]", "}", "\\}", "⟩") or token.text.startswith("\\end")
        if depth == 0 and token.text in separators:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def texts(tokens: Sequence[Token]) -> list[str]:
    return [token.text for token in tokens]

"""Writing a model's constants into a program's template, which is the same job in every language.

A template has `$fields`, and sections from `@if name` to `@end name`, which are kept only for a model that needs them.
"""

import json
import re
import textwrap
from string import Template
from typing import Callable, NamedTuple

from ..linalg.shapes import Vector
from .constants import Constants


class Language(NamedTuple):
    template: str
    comment: str  # what starts one
    text: Callable[[str], str]  # makes a string literal
    # Formats for one entry of the template's lists.
    column: str  # of $names
    number: str  # of an array
    scalar: str  # of $constants
    array: str  # of $constants
    row: str  # of $components


def quoted(name: str) -> str:
    """An ASCII string literal that cannot open or close a comment or a <script>, nor form a C trigraph."""
    return re.sub(r"<|(?<=[*?])/|/(?=\*)", lambda match: f"\\u{ord(match[0]):04x}", json.dumps(name))


def _filled(text: str, margin: str) -> str:
    return textwrap.fill(text, 100, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False)


def _with_sections(template: str, wanted: set[str]) -> str:
    def section(match: re.Match[str]) -> str:
        return _with_sections(match[2], wanted) if match[1] in wanted else ""

    return re.sub(r"(?ms)^@if (\w+)\n(.*?)^@end \1\n", section, template)


def program(language: Language, constants: Constants, **fields: str) -> str:
    def items(numbers: Vector, indent: int) -> str:
        return _filled(" ".join(language.number.format(float(x)) for x in numbers), " " * indent)

    def defined(form: str, name: str, *value: float, **parts: object) -> str:
        return form.format(*value, name=name, NAME=name.upper(), **parts, **fields)

    lines = [defined(language.scalar, name, x) for name, x in constants.limits.items()]
    lines += [defined(language.array, name, items=items(x, 4), size=len(x)) for name, x in constants.vectors.items()]
    sections = {"check"} if constants.limits else set()
    if "give" in constants.vectors:
        sections.add("span")
    return Template(_with_sections(language.template, sections)).substitute(
        fields,
        preamble=_filled(constants.preamble, language.comment + " "),
        names="\n".join(
            language.column.format(j=j, name=language.text(name)) for j, name in enumerate(constants.names)
        ),
        columns=len(constants.names),
        scores=len(constants.components),
        whiten=int(constants.whiten),
        constants="\n".join(lines),
        components="\n".join(language.row.format(items=items(axis, 8)) for axis in constants.components),
    )

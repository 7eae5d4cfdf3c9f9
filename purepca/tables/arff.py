"""The declarations at the top of an ARFF file, the format of Weka and OpenML."""

from __future__ import annotations

import re
from collections.abc import Sequence

_ATTRIBUTE = r"""(?i)\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(numeric|real|integer)?"""


def declarations(lines: Sequence[str]) -> tuple[int, list[tuple[str, bool]]]:
    """The line of @data, or 0 if there is none; and each attribute's name, with whether it holds numbers."""
    if "@" not in "".join(lines):
        return 0, []
    end = next((number for number, line in enumerate(lines, 1) if line.strip().lower() == "@data"), 0)
    found = filter(None, (re.match(_ATTRIBUTE, line) for line in lines[:end]))
    return end, [(match[1] or match[2] or match[3], bool(match[4])) for match in found]

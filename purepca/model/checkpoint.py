"""A monitor's state, a list of integers, as JSON that a board has room to write and read.

The integers stand in one string, in base 64, with a checksum after them. They are read from the text one at a time,
since `json.loads` would hold a copy of them all.

>>> to_checkpoint([1, -1000])
'{"format": "purepca-monitor", "version": 1, "state": "Ag== B88= dzWT/g=="}\\n'
>>> from_checkpoint(_)
[1, -1000]
"""

from binascii import a2b_base64, b2a_base64
from typing import Any

from ..linalg.primitives import bit_length

_OPENING = '{"format": "purepca-monitor", "version": 1, "state": "'


def _checksum(numbers: list[int]) -> int:
    total = 1
    for x in numbers:
        total = (31 * total + x) % 1000000007
    return total


def _to_word(n: int) -> str:
    n = 2 * n if n >= 0 else -2 * n - 1  # boards have no bytes for a negative number
    return b2a_base64(n.to_bytes(bit_length(n) // 8 + 1, "big"), newline=False).decode()


def _from_word(word: str) -> int:
    n = int.from_bytes(a2b_base64(word), "big")
    return ~(n >> 1) if n & 1 else n >> 1


def to_checkpoint(numbers: list[int]) -> str:
    words = list(map(_to_word, numbers + [_checksum(numbers)]))
    words[0], words[-1] = _OPENING + words[0], words[-1] + '"}\n'
    return " ".join(words)


def from_checkpoint(text: Any) -> list[int]:
    import json

    try:
        text = text.decode() if isinstance(text, bytes) else text
        key = text.find('"state"')
        end = text.find('"', key + len('"state"'))
        last = text.find('"', end + 1)
        saved = json.loads(text[: end + 1] + text[last:] if 0 < key < last else text)
        if (saved["format"], saved["version"]) != ("purepca-monitor", 1):
            raise ValueError(f"it is a {saved['format']} of version {saved['version']}")
        numbers = []
        while end < last:
            start, end = end + 1, text.find(" ", end + 1, last)
            end = last if end < 0 else end
            numbers.append(_from_word(text[start:end]))
        if numbers.pop() != _checksum(numbers):
            raise ValueError("its numbers have changed")
    except (ValueError, TypeError, LookupError, AttributeError, RuntimeError) as error:
        raise ValueError(f"this is damaged, or not the text that a Monitor's to_json gave ({error})") from None
    return numbers

"""Statements about terms. A relation is the set of signs that it allows for left − right."""

from __future__ import annotations

from .terms import Term, Value, alike, number

Signs = frozenset[int]
RELATIONS: dict[str, Signs] = {
    "=": frozenset({0}),
    "<": frozenset({-1}),
    "≤": frozenset({-1, 0}),
    ">": frozenset({1}),
    "≥": frozenset({0, 1}),
    "≠": frozenset({-1, 1}),
}
ANY_SIGN = frozenset({-1, 0, 1})


class Fact:
    """left = right, left < right and so on. With a subscript in it, it speaks of every value of the subscript."""

    def __init__(self, left: Value, relation: str, right: Value) -> None:
        self.left, self.right = alike(left, right) if relation == "=" else (number(left), number(right))
        self.relation, self.signs = relation, RELATIONS[relation]
        self.difference: Term = self.left - self.right

    def __bool__(self) -> bool:
        raise TypeError(f"{self} has no truth value until it is proved; write a < b < c as two facts")

    def __repr__(self) -> str:
        return f"{self.left} {self.relation} {self.right}"


def equal(left: Value, right: Value) -> Fact:
    return Fact(left, "=", right)


def unequal(left: Value, right: Value) -> Fact:
    return Fact(left, "≠", right)


def sum_signs(first: Signs, second: Signs) -> Signs:
    """The signs that a sum can have."""
    if any(a * b < 0 for a in first for b in second):
        return ANY_SIGN
    return frozenset(a or b for a in first for b in second)


def product_signs(first: Signs, second: Signs) -> Signs:
    return frozenset(a * b for a in first for b in second)

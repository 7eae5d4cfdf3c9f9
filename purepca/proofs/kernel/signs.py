"""A relation is the set of signs that it allows for left − right. For matrices, ⪰ and ≻ speak of xᵀ(left − right)x."""

Signs = frozenset[int]
ZERO, POSITIVE, NEGATIVE = frozenset({0}), frozenset({1}), frozenset({-1})
NOT_NEGATIVE, NOT_POSITIVE, NOT_ZERO = ZERO | POSITIVE, ZERO | NEGATIVE, POSITIVE | NEGATIVE
ANY_SIGN = ZERO | NOT_ZERO
RELATIONS = {"=": ZERO, "<": NEGATIVE, "≤": NOT_POSITIVE, ">": POSITIVE, "≥": NOT_NEGATIVE, "≠": NOT_ZERO}
FORMS = {"⪰": NOT_NEGATIVE, "≻": POSITIVE}


def sum_signs(first: Signs, second: Signs) -> Signs:
    if any(a * b < 0 for a in first for b in second):
        return ANY_SIGN
    return frozenset(a or b for a in first for b in second)


def product_signs(first: Signs, second: Signs) -> Signs:
    return frozenset(a * b for a in first for b in second)

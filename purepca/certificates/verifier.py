"""The verifier: all the code that a sceptic must trust. It stands alone, and does no arithmetic on floats.

A certificate holds a witness V, whose rows are nearly the eigenvectors of the exact covariance K. Then V K Vᵀ is nearly
diagonal, and how nearly bounds each eigenvalue (Weyl, 1912) and each axis (Davis and Kahan, 1970). A bad witness can
only widen the bounds. Read on in Parlett, The Symmetric Eigenvalue Problem, chapters 10 and 11.

The file goes from the rows to K, from K to the bounds, and from the bounds to a verdict on the model; `verify`, at
its end, runs the three. docs/certificates.md has the argument and its constants.
"""

import json
import math
import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from hashlib import sha256
from itertools import accumulate, chain, islice, repeat, zip_longest
from math import isfinite, isqrt, nan
from numbers import Integral
from operator import mul
from typing import Any, Callable, NamedTuple, Optional

FORMAT, VERSION = "purepca-certificate", 2
MAX_DIGITS, MAX_BITS, MAX_SIZE, MAX_WORK, MAX_TEXT = 1000, 16_384, 1000, 3 * 10**14, 10**8
DEFAULT_DIGITS, VERDICT_DIGITS = 15, 10  # how narrow the intervals are, and how right a model must be
ROUNDING, TINY, HUGE = Fraction(1, 2**51), Fraction(1, 2**1022), Fraction(2**1023)  # 2ε, and the floats' range
READINGS = ("exact", "float", "%r", "%.17g", "%.18e", "mixed")  # what a column's cells are; see `as_certified`
CLAIMS = ("variances", "correct_digits", "angles", "groups")
FIELDS = ("format", "version", "data", "options", "n_components", "digits", *CLAIMS, "model", "witness")
# The lists of numbers that a model may state beside its components. An overall one has one number.
BY_COMPONENT = ("variances", "standard_deviations", "explained_variance_ratio")
BY_COLUMN = ("mean", "mean_remainder", "scale", "column_deviations", "relation")
LEFT_OUT = ("residual_deviation", "residual_freedom", "noise_deviation")  # for limits, which need half the digits
OVERALL = ("n_samples", "rank", *LEFT_OUT)

Integers = list[list[int]]
Columns = list[Sequence[Any]]  # some rows: their weights, and then each column
Interval = tuple[Fraction, Fraction]
Shares = dict[range, tuple[int, int]]
Truth = list["Counterpart"]
Grades = dict[str, list[int]]
dot: Callable[[Sequence[int], Sequence[int]], int] = getattr(math, "sumprod", lambda a, b: sum(map(mul, a, b)))


class CertificateError(ValueError):
    """A certificate is malformed, is about other data or another model, or claims what its witness does not prove."""


class Certificate:
    """What is proved of a model. It is true if the model is right to 10 digits; `verdict` says so in words."""

    def __init__(self, document: dict[str, Any], grades: Grades, nulls: list[int]) -> None:
        self.document, self.digits, data = document, document["digits"], document["data"]
        self.variances = [(Fraction(low), Fraction(high)) for low, high in document["variances"]]
        self.angles = [float(sine) for sine in document["angles"]]
        self.correct_digits: list[int] = list(document["correct_digits"])
        self.groups = [range(first, last + 1) for first, last in document["groups"]]
        self.names, self.rows, self.weighted, self.dropped = (data[k] for k in ("names", "rows", "weighted", "dropped"))
        self.grades, self.nulls, self.right_digits = grades, nulls, min(map(min, grades.values()))

    def verdict(self, digits: int = VERDICT_DIGITS) -> str:
        if self.right_digits >= digits:
            return f"Proved in exact arithmetic: the model is right to {self.right_digits} digits."
        if self.right_digits >= max(self.digits, DEFAULT_DIGITS):
            return f"The model is not proved right to {digits} digits: the certificate goes to {self.right_digits}."
        faults = []
        for part, grades in self.grades.items():
            wrong = [f"{'column ' if part in BY_COLUMN else 'PC'}{i + 1}" for i, n in enumerate(grades) if n < digits]
            places = f" ({', '.join(wrong[:5])}{', ...' * (len(wrong) > 5)})" if len(grades) > 1 else ""
            faults += [f"{min(grades)} in {part}{places}"] if wrong else []
        return f"The model is NOT right to {digits} digits: it has only {', '.join(faults)}."

    def to_json(self) -> str:
        return "{\n" + ",\n".join(f' "{key}": {json.dumps(value)}' for key, value in self.document.items()) + "\n}\n"

    def __bool__(self) -> bool:
        return self.right_digits >= VERDICT_DIGITS

    def __repr__(self) -> str:
        return f"<Certificate: {self.verdict()}>"


class ExactCovariance(NamedTuple):
    """The covariance / unit or, for a wide table, its factor Φᵀ, exactly: matrix[j][i] * √(left[j] * right[i])."""

    matrix: Integers
    left: list[Fraction]
    right: list[Fraction]
    unit: Fraction  # the largest of the variances
    total: Fraction  # of the rows' weights
    origins: list[Fraction]  # of each column, as are the rest
    scales: list[Fraction]  # squared
    variances: list[Fraction]  # after scaling
    noise: list[Fraction]  # the variance / unit that rounding to floats can have caused


class Enclosure(NamedTuple):
    """Each eigenvalue is within `error` of its entry in `values`. All numbers count in units of 2 ** -bits."""

    bits: int
    vectors: Integers
    factor: Optional[Integers]
    values: list[int]
    error: int
    groups: list[range]  # the runs of values that the error does not tell apart

    def ends(self, group: range) -> tuple[int, int]:
        return self.values[group[-1]] - self.error, self.values[group[0]] + self.error


class Counterpart(NamedTuple):
    """A true component, in the place of the model's that is held against it."""

    variance: Interval
    span: list[range]  # the groups whose axes span all that it may point along
    is_null: bool


def require(condition: object, message: str) -> None:
    if not condition:
        raise CertificateError(message)


def check_size(size: int, width: int, bits: int) -> None:
    fits = size <= MAX_SIZE and bits <= MAX_BITS and size * size * width * (bits + 256) ** 2 <= MAX_WORK
    require(fits, f"{size} vectors for {width} columns at {bits} bits is too large; use fewer columns or digits")


def length(vector: Sequence[int]) -> int:
    """The Euclidean length, too large by at most 1."""
    return isqrt(dot(vector, vector)) + 1


def times_root(x: int, numerator: int, denominator: int) -> int:
    """x √(numerator / denominator), rounded towards 0."""
    return isqrt(x * x * numerator // denominator) * (1 if x > 0 else -1)


def products(a: Integers, b: Integers, shift: int) -> Integers:
    """A Bᵀ / 2 ** shift, rounded down, where that is symmetric."""
    lower = [[dot(row, other) >> shift for other in b[: i + 1]] for i, row in enumerate(a)]
    return [row + [below[i] for below in lower[i + 1 :]] for i, row in enumerate(lower)]


def integers(numbers: Sequence[Any]) -> tuple[list[int], int]:
    """Any numbers or their texts, exactly, as numerators over one denominator."""
    ratios = [(Decimal(x) if isinstance(x, str) else x).as_integer_ratio() for x in numbers]
    common = math.lcm(*{q for _, q in ratios})
    return [p * (common // q) for p, q in ratios], common


def written(x: Fraction, figures: int, rounding: str) -> str:
    quotient = Context(figures, rounding, -(10**6), 10**6, traps=[]).divide(x.numerator, x.denominator)
    return f"{quotient:.{figures - 1}e}".replace("+", "") if x else "0"


def digits_in(error: Any, size: Any, most: int) -> int:
    """The largest n from 1 to `most` for which |error| ≤ size / 10 ** n, or 0."""
    return min(Decimal(size // abs(error)).adjusted(), most) if error else most


def digits_of(claimed: Any, interval: Iterable[Fraction], most: int) -> int:
    """The digits in which a number is right, wherever in the interval the truth is. Proofs: digits_throughout."""
    if claimed is None:
        return 0
    p, q = claimed.as_integer_ratio()
    return min(digits_in(p * end.denominator - end.numerator * q, abs(end.numerator) * q, most) for end in interval)


# From the rows to the exact covariance


def number(cell: Any) -> Any:
    """A cell as an int, Fraction, Decimal or text if it is one, and otherwise as a float. A hole is NaN."""
    if cell is None or type(cell).__name__ == "NAType":
        return nan
    if isinstance(cell, (str, Decimal, Fraction)):
        return cell if float(cell) else str(float(cell))  # one that underflows counts as 0
    return int(cell) if isinstance(cell, Integral) else float(cell)


def _counted_rows(rows: Any, weights: Any, facts: dict[str, Any], if_missing: str) -> Iterator[list[Any]]:
    """The rows that count, each with its weight in front. All rows are tallied and hashed into `facts`."""
    width, end = facts["columns"], object()
    digest, pack = sha256(json.dumps(facts["names"]).encode()), struct.Struct(f"<{width + 1}d").pack
    facts.update(rows=0, weighted=weights is not None, dropped=0)
    pairs: Any = zip(rows, repeat(1)) if weights is None else zip_longest(rows, weights, fillvalue=end)
    for i, (row, weight) in enumerate(pairs):
        require(row is not end and weight is not end, "sample_weight must have one weight for each row")
        try:
            cells = [float(weight)] + list(row)
            cells = cells if set(map(type, cells)) <= {float, int} else list(map(number, cells))
            floats = list(map(float, cells))
        except (TypeError, ValueError, ArithmeticError) as error:
            raise CertificateError(f"row {i} and its weight must be numbers: {error}") from None
        if len(cells) != width + 1 or not (isfinite(cells[0]) and cells[0] >= 0):
            raise CertificateError(f"row {i} must have {width} columns, and a finite weight of 0 or more")
        if not all(map(isfinite, floats)):
            for j, x in enumerate(floats[1:]):
                require(isfinite(x) or x != x, f"row {i}, column {j} is infinite; correct it")
            require(not if_missing, f"row {i} has a missing value; {if_missing}")
            floats = [x if x == x else nan for x in floats]  # one bit pattern for all NaNs
            facts["dropped"] += 1
        elif cells[0]:
            yield cells
        digest.update(pack(*floats))
        facts["rows"] += 1
    facts["sha256"] = digest.hexdigest()


def blocks_of(rows: Any, weights: Any, facts: dict[str, Any], if_missing: str) -> Iterator[Columns]:
    """One pass, which fills in `facts`. A row with a hole is refused with the advice `if_missing`, or else dropped."""
    counted = _counted_rows(rows, weights, facts, if_missing)
    block = list(islice(counted, min(facts["columns"], MAX_SIZE + 1)))  # enough to tell a wide table from a tall one
    require(block, "the data has no complete row with a weight above 0")
    check_size(len(block), facts["columns"], 0)
    while block:
        yield list(zip(*block))
        block = list(islice(counted, 1000))


def as_certified(column: Sequence[Any], reading: str) -> Sequence[Any]:
    """The certified numbers, even if a file's decimals now come as floats, or floats as a file's decimals."""
    if reading in ("float", "mixed"):
        return list(map(float, column)) if reading == "float" else column
    style = "%r" if reading == "exact" else reading
    return [style % x if type(x) is float and not (x.is_integer() and abs(x) < 2**53) else x for x in column]


def exact_covariance(blocks: Iterator[Columns], facts: dict[str, Any], options: dict[str, Any]) -> ExactCovariance:
    """Proofs: scatter_about_origin."""
    first, d, center, scale = next(blocks), facts["columns"], options["center"], options["scale"]
    is_wide, total, sums = len(first[0]) < d, Fraction(0), [Fraction(0)] * d
    low, high = ([Fraction(column[0]) for column in first[1:]] for _ in range(2))
    moments = [{k: Fraction(0) for k in range(j if is_wide else 0, j + 1)} for j in range(d)]  # Σ w x_j x_k
    for block in chain([first], blocks):
        (w, per), *columns = map(integers, block)
        total += Fraction(sum(w), per)
        for j, (x, q) in enumerate(columns):
            if scale == "minmax":
                low[j], high[j] = min(low[j], Fraction(min(x), q)), max(high[j], Fraction(max(x), q))
            wx = list(map(mul, w, x))
            sums[j] += Fraction(sum(wx), per * q)
            for k in moments[j]:
                moments[j][k] += Fraction(dot(wx, columns[k][0]), per * q * columns[k][1])
    divisor, squares = total - Fraction(options["ddof"]), [row[j] for j, row in enumerate(moments)]
    require(divisor > 0, f"the rows must count for more than ddof={options['ddof']}; add rows or lower ddof")

    # In version 1, which has no readings, every column is rounded and only an exactly constant one is constant.
    noise = [ROUNDING**2 * t * (r != "exact") for t, r in zip(squares, facts.get("readings", repeat("float")))]
    varies = [True] * d
    if "readings" in facts:
        facts["sums"] = sha256(json.dumps([hex(n) for x in squares for n in x.as_integer_ratio()]).encode()).hexdigest()
        if center or scale == "minmax":
            varies = [t - s * s / total > most for t, s, most in zip(squares, sums, noise)]

    o = [s / total if center else a if scale == "minmax" else Fraction(0) for s, a in zip(sums, low)]
    rest = [s - total * origin for s, origin in zip(sums, o)]

    def scatter(j: int, k: int) -> Fraction:
        """Σ w (x_j - o_j)(x_k - o_k) about the origin o, for k ≤ j."""
        return moments[j][k] - o[j] * sums[k] - o[k] * rest[j] if varies[j] and varies[k] else Fraction(0)

    unscaled = [scatter(j, j) / divisor for j in range(d)]
    spreads = unscaled if scale == "standard" else [(b - a) ** 2 for a, b in zip(low, high)]
    scales = [s if scale and variance else Fraction(1) for s, variance in zip(spreads, unscaled)]
    variances = [variance / s for variance, s in zip(unscaled, scales)]
    require(unit := max(variances), "all rows are alike, so there is no variance to certify")
    right = factors = [1 / (divisor * unit * s) for s in scales]
    if is_wide:  # the one block is the whole table
        ends = [origin.as_integer_ratio() for origin in o]
        exact = [([(cell * b - a * q) * v for cell in x], q * b) for (x, q), (a, b), v in zip(columns, ends, varies)]
        right = [Fraction(weight, per) for weight in w]
    else:
        lower = [[scatter(j, k) for k in range(j + 1)] for j in range(d)]
        exact = [integers([lower[max(j, k)][min(j, k)] for k in range(d)]) for j in range(d)]
    left = [factor / q**2 for factor, (_, q) in zip(factors, exact)]
    noise = [t * factor * d / len(right) * bool(v) for t, factor, v in zip(noise, factors, variances)]
    return ExactCovariance([row for row, _ in exact], left, right, unit, total, o, scales, variances, noise)


def fixed_point(covariance: ExactCovariance, bits: int) -> tuple[Integers, Optional[Integers]]:
    """K in units of 2 ** -bits, with an error of norm at most 3 d²; and for a wide table Φ, where K = Φ Φᵀ.

    Proofs: gram_eigenpairs, gram_rounding.
    """
    left = [(f.numerator << 2 * bits, f.denominator) for f in covariance.left]
    rows = [
        [times_root(x, p * a, q * b) for x, (p, q) in zip(column, left)]
        for column, (a, b) in zip(zip(*covariance.matrix), map(Fraction.as_integer_ratio, covariance.right))
    ]
    return (products(rows, rows, bits), rows) if len(rows) < len(left) else (rows, None)


# From the covariance and the witness to bounds


def congruent(matrix: Integers, vectors: Integers, bits: int) -> Integers:
    """V A Vᵀ, rounded once."""
    return products([[dot(row, v) for row in matrix] for v in vectors], vectors, 2 * bits)


def distance(matrix: Integers, diagonal: Sequence[int]) -> int:
    """A bound on the Frobenius distance to a diagonal matrix, from the matrix as it was before rounding."""
    apart = [x - diagonal[i] if i == j else x for i, row in enumerate(matrix) for j, x in enumerate(row)]
    return length(apart) + len(matrix)


def enclose(matrix: Integers, factor: Optional[Integers], vectors: Integers, bits: int, signed: bool) -> Enclosure:
    """`signed` allows negative values. Proofs: nearest_orthogonal, congruence_error, weyl_bound, verifier_code."""
    size, d = len(matrix), len(factor[0] if factor else matrix)
    skew = distance(products(vectors, vectors, bits), [1 << bits] * size)
    require(skew <= 1 << bits, "the witness's vectors are not orthonormal")
    turned = congruent(matrix, vectors, bits)
    diagonal = [row[i] if signed else max(row[i], 0) for i, row in enumerate(turned)]
    values = sorted(diagonal, reverse=True) + [0] * (d - size)
    error = distance(turned, values) + 6 * d * d + 3 * d * skew  # off the diagonal, rounding K, V not orthogonal
    cuts = [0] + [i for i in range(1, d) if values[i - 1] - values[i] > 2 * error] + [d]
    return Enclosure(bits, vectors, factor, values, error, list(map(range, cuts, cuts[1:])))


def shares(enclosure: Enclosure, component: Sequence[Any]) -> Shares:
    """For each group, bounds on the squared cosine from a component to its true axes, in units of 4 ** -bits.

    Proofs: davis_kahan, projection_drift, wide_share.
    """
    bits, vectors, factor, values, error, groups = enclosure
    c, d, one = integers(component)[0], len(values), 1 << 2 * bits
    if not any(c):
        return dict.fromkeys(groups, (0, one))
    g, square = ([dot(row, c) for row in factor], dot(c, c) << 2 * bits) if factor else (c, dot(c, c))
    bounds = {}
    for group in groups[:-1]:
        gap = min(values[i - 1] - values[i] for i in (group.start, group.stop) if i)
        drift = error + (2 * d * error << bits) // gap + 2  # V's error, the true axes' turn, and rounding
        along = length([times_root(dot(vectors[i], g), 1, square) for i in group])
        low, high = enclosure.ends(group) if factor else (1 << bits, 1 << bits)
        bounds[group] = (max(along - drift, 0) ** 2 << bits) // high, ((along + drift) ** 2 << bits) // low + 1
    least, most = (sum(pair[side] for pair in bounds.values()) for side in (0, 1))
    return {**bounds, groups[-1]: (one - most, one - least)}  # the last variance may be 0, so it takes what is left


def sine(bounds: Shares, span: list[range], bits: int, depth: int = 30) -> str:
    """A bound on the sine of the angle to the span of some groups' true axes. Proofs: sine_from_shares."""
    bound = Fraction(isqrt((1 << 2 * bits) - sum(bounds[group][0] for group in span)) + 1, 1 << bits)
    bound += bound / 10**9 + Fraction(1, 10**depth)  # so that the nearest float is a bound too
    return written(min(bound, Fraction(1)), 4, ROUND_CEILING)


def intervals(covariance: ExactCovariance, enclosure: Enclosure, zeros: Integers, digits: int) -> list[Interval]:
    """Around each true variance, largest first. `zeros` are exact null vectors. Proofs: null_vectors."""
    bits, vectors, _, values, error, groups = enclosure
    last_places = {max((i for i, x in enumerate(v) if x), default=-1) for v in zeros} - {-1}
    require(len(last_places) == len(zeros), "the witness's null vectors are not independent")
    require(not any(dot(row, v) for v in zeros for row in covariance.matrix), "the witness has a false null vector")
    found, unit, least = [], covariance.unit / 2**bits, 0
    for group in groups:  # each must be narrow; one that reaches 0 is measured against the one before it
        low, high = enclosure.ends(group)
        least = low if low > 0 else least
        require((high - low) * 10 ** (digits + 1) <= least, f"the witness does not prove {digits} digits for this data")
        found += [(unit * (values[i] - error) * (low > 0), unit * (values[i] + error)) for i in group[: len(vectors)]]
    rank = len(vectors) - len(zeros)
    return found[:rank] + [(Fraction(0), Fraction(0))] * (len(values) - rank)


def negligible(covariance: ExactCovariance) -> Fraction:
    """A variance / unit up to this is null along any axis. The second term is for zeros with no short null vector."""
    return min(max(n, v / covariance.unit / 2**200) for n, v in zip(covariance.noise, covariance.variances) if v)


def null_groups(covariance: ExactCovariance, enclosure: Enclosure, rank: int) -> list[range]:
    """The groups whose variances are 0, or no more than rounding the cells can have put along their axes.

    The same rounding cannot explain two variances, so what one takes is eliminated from the others, as by Cholesky.
    """
    bits, vectors, factor, values, error, groups = enclosure
    noise = [int(n * (2**20 + 1) * 2**bits) >> 20 for n in covariance.noise]  # a fit's axis is only nearly the true one
    loudest, faintest = max(noise), min(n for n, variance in zip(noise, covariance.variances) if variance)
    small = [i for group in groups if enclosure.ends(group)[0] > 0 for i in group if values[i] <= loudest]
    nulls = {i for i in small if values[i] + error <= faintest >> 104}  # below ε² of any floor, it takes none
    small = [i for i in small if i not in nulls]
    axes = {i: [dot(vectors[i], column) for column in zip(*factor)] if factor else vectors[i] for i in small}
    needed = {i: (values[i] + error) * dot(axis, axis) for i, axis in axes.items()}
    weighted = {i: list(map(mul, noise, axis)) for i, axis in axes.items()}
    shared = {i: {j: dot(weighted[i], axes[j]) for j in small} for i in small}
    while explained := [(Fraction(row[i], needed[i]), i) for i, row in shared.items() if row[i] >= needed[i]]:
        nulls.add(null := max(explained)[1])
        pivot = shared.pop(null)
        shared = {i: {j: row[j] - row[null] * pivot[j] // pivot[null] for j in shared} for i, row in shared.items()}
    low, high = enclosure.ends(last := groups[-1])
    if low <= 0 and (last.start >= rank or high <= negligible(covariance) * 2**bits):
        nulls.update(last)
    return [group for group in groups if nulls.issuperset(group)]


# From the bounds to a verdict on the model


def counterparts(groups: list[range], may_be_null: list[range], truths: list[Interval], stated: Any) -> Truth:
    """As in a fit, the null components come last, in one span. But a model may also state one, in its place."""
    found: Truth = []
    nulls = []
    for group in groups:
        claimed = stated[len(found)] if len(found) < len(stated) else None
        if group in may_be_null and not (claimed and digits_of(claimed, truths[group.start], 6) == 6):
            nulls.append(group)
        else:
            found += [Counterpart(truths[i], [group], False) for i in group]
    return found + [Counterpart(truths[i], nulls, True) for group in nulls for i in group]


def axis_digits(enclosure: Enclosure, bounds: Shares, true: Counterpart, most: int) -> int:
    """An axis's lean towards another true axis counts times the relative gap between their variances.

    So near a tie it may lean as far as an error in the variances could turn it. Null axes may mix freely.
    """
    bottom, top, total = enclosure.ends(true.span[-1])[0], enclosure.ends(true.span[0])[1], 1
    for group, (_, share) in bounds.items():
        low, high = enclosure.ends(group)
        low, high = max(min(low, bottom), 0), max(high, top)
        total += 0 if true.is_null and group in true.span else share * (high - low) ** 2 // high**2 + 1
    return digits_in(total, 1 << 2 * enclosure.bits, 2 * most) // 2


def right_numbers(covariance: ExactCovariance, k: int, variances: Any) -> dict[str, Iterable[Any]]:
    """The bounds on each number that a model of k components should state, with deviations and scales squared."""
    lows, highs = zip(*variances)
    least, most, rest = sum(lows) or 1, sum(highs) or 1, (sum(lows[k:], Fraction(0)), sum(highs[k:], Fraction(0)))
    squares = sum(x * x for x in highs[k:]), sum(x * x for x in lows[k:])
    left_out = min(max(len(covariance.right), int(covariance.total * (1 + ROUNDING))), len(covariance.left)) - k
    return {
        "variances": variances,
        "standard_deviations": variances,
        "explained_variance_ratio": [(low / most, high / least) for low, high in variances[:k]],
        "scale": zip(covariance.scales),
        "column_deviations": zip(covariance.variances),
        "n_samples": [[covariance.total]],
        "residual_deviation": [rest],
        "residual_freedom": [[x * x / square for x, square in zip(rest, squares)] if rest[0] else rest],
        "noise_deviation": [[x / left_out for x in rest] if left_out > 0 else [0]],
    }


def number_digits(model: dict[str, Any], key: str, claimed: Any, ends: Sequence[Any], most: int) -> int:
    """The digits in one of the model's numbers, from its bounds in `right_numbers`."""
    if "deviation" in key or key == "scale":
        claimed = claimed and (Fraction(claimed) ** 2 if claimed > 0 else None)
    elif "standard_deviations" in model and all(ends) and (claimed is None or claimed >= 0):
        # They keep the digits that a square loses beyond the floats, so there it need only be beyond them too.
        claimed, *ends = (min(max(x, TINY), HUGE) for x in (HUGE if claimed is None else claimed, *ends))
    return min(digits_of(claimed, ends, most) * (2 if key in LEFT_OUT else 1), most)


def mean_digits(parts: Sequence[Any], origin: Fraction, variance: Fraction, most: int) -> int:
    """A mean's error counts beside its column's spread, but for what rounding it, and then its remainder, must cost."""
    if None in parts:
        return 0
    sums = enumerate(accumulate(map(Fraction, parts)), 1)
    miss = max(Fraction(0), *(abs(mean - origin) - ROUNDING**n * abs(origin) for n, mean in sums))
    return digits_in(miss**2, variance or origin**2, 2 * most) // 2


def relation_digits(covariance: ExactCovariance, enclosure: Enclosure, truth: Truth, w: Any, most: int) -> int:
    """Σ wⱼ zⱼ is to be 0 in every row z, but for null components and rounding. Its terms' variances add up to 1."""
    squares, bounds = [Fraction(x) ** 2 for x in w], shares(enclosure, w)
    along = sum(bounds[span[0]][1] * high for (_, high), span, is_null in truth if not is_null)
    excess = along * sum(squares) / 4**enclosure.bits - covariance.unit * sum(map(mul, squares, covariance.noise))
    terms = sum(map(mul, squares, covariance.variances))
    return min(digits_in(max(excess, 0), 1, 2 * most) // 2, digits_in(terms - 1, 1, most))


def grade(covariance: ExactCovariance, enclosure: Enclosure, model: Any, truth: Truth, leans: Any, most: int) -> Grades:
    """For each part that the model states, the digits that are right in each of its numbers."""
    exact, k = list(map(integers, model["components"])), len(leans)
    grades: Grades = {}
    rank = sum(not true.is_null for true in truth)
    positive = rank + sum(true.variance[0] > 0 for true in truth[rank:])
    for count in {rank, positive, *model.get("rank", ())} & set(range(rank, positive + 1)):  # nulls may count, or not
        variances = [true.variance for true in truth[: int(count)]] + [(Fraction(0), Fraction(0))] * k
        for key, right in right_numbers(covariance, k, variances).items():
            if found := [number_digits(model, key, *each, most) for each in zip(model.get(key, ()), right)]:
                grades[key] = list(map(max, found, grades.get(key, found)))
    grades["axes"] = [axis_digits(enclosure, bounds, true, most) for bounds, true in zip(leans, truth)]
    grades["lengths"] = [digits_in(dot(c, c) - q * q, q * q, most) for c, q in exact]
    angles = ([digits_in(dot(c, b), q * p, most) for b, p in exact[:i]] for i, (c, q) in enumerate(exact))
    grades["orthogonality"] = [min(each, default=most) for each in angles]
    if "mean" in model:
        parts = zip(*(model[key] for key in ("mean", "mean_remainder") if key in model))
        unscaled = map(mul, covariance.variances, covariance.scales)
        grades["mean"] = list(map(mean_digits, parts, covariance.origins, unscaled, repeat(most)))
    if "rank" in model:  # if no kept component is null, the null ones that are not 0 may count or not
        grades["rank"] = [most if model["rank"][0] in range(rank, (rank if rank < k else positive) + 1) else 0]
    if "relation" in model:
        grades["relation"] = [relation_digits(covariance, enclosure, truth, [x or 0 for x in model["relation"]], most)]
    return grades


def conclude(covariance: ExactCovariance, enclosure: Enclosure, zeros: Integers, given: Any, model: Any) -> Certificate:
    """What the witness proves of the model: the `given` document, with its claims written afresh."""
    digits, groups, variances = given["digits"], enclosure.groups, model["variances"]
    truths, leans = intervals(covariance, enclosure, zeros, digits), [shares(enclosure, c) for c in model["components"]]
    may_be_null = null_groups(covariance, enclosure, len(enclosure.vectors) - len(zeros))
    truth = counterparts(groups, may_be_null, truths, variances)
    stated = truth if given["version"] > 1 else counterparts(groups, [], truths, [])  # version 1 knows no nulls
    spans, claims = [true.span for true in stated], []
    for ((low, high), span, is_null), bounds, claimed in zip(stated, leans, variances):
        ends = [written(low, digits + 3, ROUND_FLOOR), written(high, digits + 3, ROUND_CEILING)]
        correct = digits if is_null and claimed == 0 else digits_of(claimed, map(Fraction, ends), digits)
        first = spans.index(span)
        claims.append((ends, correct, sine(bounds, span, enclosure.bits), [first, first + sum(map(len, span)) - 1]))
    grades = grade(covariance, enclosure, model, truth, leans, max(digits, DEFAULT_DIGITS))
    nulls = [i for i in range(len(claims)) if truth[i].is_null]
    return Certificate(given | dict(zip(CLAIMS, map(list, zip(*claims)))), grades, nulls)


# Reading a certificate


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    require(len(dict(pairs)) == len(pairs), "a key is repeated")
    return dict(pairs)


def _is_list(items: Any, size: int, *types: type) -> bool:
    return type(items) is list and len(items) == size and set(map(type, items)) <= set(types)


def _decoded(vectors: list[list[str]]) -> Integers:
    return [[int(x, 16) for x in v] for v in vectors]


def check_model(model: dict[str, Any], k: int, d: int) -> None:
    """`whiten` and `others`, a digest, are no matter of right or wrong. They tie the certificate to one model."""
    sizes = dict.fromkeys(BY_COMPONENT, k) | dict.fromkeys(BY_COLUMN, d) | dict.fromkeys(OVERALL, 1)
    require(set(model) <= {*sizes, "components", "whiten", "others"}, "its model has an unknown field")
    require(_is_list(model["components"], k, list), f"its model does not have {k} components")
    require(all(_is_list(c, d, int, float) for c in model["components"]), f"a component is not {d} numbers")
    require(all(map(isfinite, chain(*model["components"]))), "a component is not finite")
    for key in sizes.keys() & {"variances", *model}:
        fits = _is_list(model[key], sizes[key], int, float, type(None)) and all(map(isfinite, filter(None, model[key])))
        require(fits, f"the model's {key} must be {sizes[key]} numbers")


def parse(text: str) -> dict[str, Any]:
    """The JSON object, with the form and size of all that `verify` calculates from checked. It proves nothing."""
    try:
        require(isinstance(text, (str, bytes)), "it must be the text that to_json() gives")
        require(len(text) <= MAX_TEXT, f"it is longer than {MAX_TEXT:,} characters")
        whole = lambda s: int(s) if len(s) < 25 else nan  # noqa: E731 - no field takes a NaN
        document: dict[str, Any] = json.loads(text, object_pairs_hook=_object, parse_int=whole)
        require(document["format"] == FORMAT, f"its format is not {FORMAT!r}")
        require(document["version"] in (1, VERSION), f"its version is not 1 or {VERSION}; a newer purepca may read it")
        data, options, model, witness = (document[key] for key in ("data", "options", "model", "witness"))
        counts = d, k, digits, bits = data["columns"], document["n_components"], document["digits"], witness["bits"]
        size, vectors = len(witness["vectors"]), witness["vectors"] + witness["nulls"]
        require(all(type(n) is int and n > 0 for n in (*counts, size)), "a count is not a whole number above 0")
        require(digits <= MAX_DIGITS and k <= d and len(witness["nulls"]) < size <= d, "a count is too large")
        check_size(size, max(d, k * d // size), bits)
        require(data["names"] is None or _is_list(data["names"], d, str), "it needs one name for each column, or none")
        if document["version"] > 1:
            known = _is_list(data["readings"], d, str) and set(data["readings"]) <= set(READINGS)
            require(known, f"it needs one of {READINGS} for each column")
        typed = type(options["center"]) is bool and type(options["ddof"]) in (int, float)
        require(typed and 0 <= options["ddof"] < 2**53 and len(options) == 3, "its options are not center, scale, ddof")
        require(options["scale"] in (None, "standard", "minmax"), "its scale is not null, standard or minmax")
        check_model(model, k, d)
        short = (_is_list(v, size, str) and max(map(len, v)) <= bits // 4 + 5 for v in vectors)
        require(all(short), f"a witness vector is not {size} integers of {bits} bits")
        near_one = (abs(dot(v, v).bit_length() - 2 * bits) < 2 for v in _decoded(vectors)[:size])
        require(all(near_one), "a witness vector is far from length 1")  # a false `bits` must not cost any time
        require(document.keys() == set(FIELDS) and len(witness) == 3, "a field is missing or unknown")
        return document
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        reason = f"it lacks the field {error}" if isinstance(error, KeyError) else error
        raise CertificateError(f"this is not a valid certificate: {reason}") from None


def _read_certified(rows: Any, weights: Any, claimed: dict[str, Any]) -> ExactCovariance:
    stated, weighted = claimed["data"], weights is not None
    require(stated.get("weighted") is weighted, f"the certificate is for rows with{'out' * weighted} weights")
    facts = {key: stated[key] for key in ("columns", "names") + ("readings",) * (claimed["version"] > 1)}
    readings = ["float", *facts.get("readings", ["float"] * facts["columns"])]
    blocks = blocks_of(rows, weights, facts, "" if stated.get("dropped") else "the certified data had none")
    covariance = exact_covariance((list(map(as_certified, b, readings)) for b in blocks), facts, claimed["options"])
    require(stated.keys() == facts.keys(), "a field of 'data' is missing or unknown")
    for key in ("rows", "dropped", "sha256"):
        require(stated[key] == facts[key], f"this is not the certified data: the field {key!r} differs")
    cure = "give the numbers in the form that was certified, such as the file itself through read_table"
    require(stated == facts, f"this is the certified data only to a float's precision; {cure}")
    return covariance


def verify(text: str, rows: Any, sample_weight: Any = None, model: Optional[dict[str, Any]] = None) -> Certificate:
    """Derive every claim afresh from the rows, and raise CertificateError unless they are the text's.

    Each row is a list of numbers in the certificate's order. The result says whether the certified model is right.
    `model` is one that it must equal, in the same form.
    """
    claimed = parse(text)
    witness, model = claimed["witness"], model or claimed["model"]
    for key, part in claimed["model"].items():
        require(model.get(key) == part, f"the certificate is about another model: the field {key!r} differs")
    covariance = _read_certified(rows, sample_weight, claimed)
    bits, vectors = witness["bits"], _decoded(witness["vectors"])
    require(len(vectors) == len(covariance.right), f"the witness needs {len(covariance.right)} vectors")
    enclosure = enclose(*fixed_point(covariance, bits), vectors, bits, signed=False)
    proved = conclude(covariance, enclosure, _decoded(witness["nulls"]), claimed, model)
    for key in CLAIMS:
        texts = {re.sub("0+e", "e", json.dumps(document[key])) for document in (claimed, proved.document)}
        require(len(texts) == 1, f"the field {key!r} is not what the witness proves")  # but for trailing zeros
    return proved

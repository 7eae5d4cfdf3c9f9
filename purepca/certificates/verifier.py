"""The verifier: all the code that a sceptic must trust. It stands alone, and calculates in integers and fractions only.

A certificate holds a witness V, whose rows are nearly the eigenvectors of the exact covariance K. Then V K Vᵀ is nearly
diagonal, and how nearly bounds each eigenvalue (Weyl) and each axis (Davis and Kahan). A bad witness can only widen the
bounds. `verify` derives every claim afresh, and compares. docs/certificates.md has the argument and its constants.
"""

import json
import math
import struct
from collections.abc import Iterator, Sequence
from fractions import Fraction
from hashlib import sha256
from itertools import chain, islice, repeat, zip_longest
from math import ceil, floor, isfinite, isqrt, nan
from operator import mul
from typing import Any, Callable, NamedTuple, Optional

FORMAT, VERSION = "purepca-certificate", 1
MAX_DIGITS, MAX_BITS, MAX_SIZE, MAX_WORK, MAX_TEXT = 1000, 16_384, 1000, 3 * 10**14, 10**8
Integers = list[list[int]]
dot: Callable[[Sequence[int], Sequence[int]], int] = getattr(math, "sumprod", lambda a, b: sum(map(mul, a, b)))


class CertificateError(ValueError):
    """A certificate is malformed, is about other data, or claims what its witness does not prove."""


class Certificate:
    """What is proved of a model. `document` is the JSON object, which also holds the model and the witness."""

    def __init__(self, document: dict[str, Any]) -> None:
        self.document, self.digits, data = document, document["digits"], document["data"]
        self.variances = [(Fraction(low), Fraction(high)) for low, high in document["variances"]]
        self.angles = [float(sine) for sine in document["angles"]]
        self.correct_digits: list[int] = list(document["correct_digits"])
        self.groups = [range(first, last + 1) for first, last in document["groups"]]
        self.names, self.rows, self.weighted, self.dropped = (data[k] for k in ("names", "rows", "weighted", "dropped"))

    def to_json(self) -> str:
        return "{\n" + ",\n".join(f' "{key}": {json.dumps(value)}' for key, value in self.document.items()) + "\n}\n"

    def __repr__(self) -> str:
        return f"<Certificate: correct digits {self.correct_digits}, sines at most {max(self.angles)}>"


class Data(NamedTuple):
    """The covariance / unit or, for a wide table, its factor Φᵀ, exactly: matrix[j][i] * √(left[j] * right[i])."""

    facts: dict[str, Any]
    matrix: Integers
    left: list[Fraction]
    right: list[Fraction]
    unit: Fraction  # the largest variance of a column


class Spectrum(NamedTuple):
    """Each eigenvalue is within `error` of its entry in `values`. All numbers count in units of 2 ** -bits."""

    bits: int
    vectors: Integers
    factor: Optional[Integers]
    values: list[int]
    error: int
    groups: list[range]  # the runs of values that the error does not tell apart


def require(condition: object, message: str) -> None:
    if not condition:
        raise CertificateError(message)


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
    """Floats or fractions, exactly, as numerators over one denominator."""
    ratios = [x.as_integer_ratio() for x in numbers]
    common = math.lcm(*{q for _, q in ratios})
    return [p * (common // q) for p, q in ratios], common


def decimal(x: Fraction, figures: int, rounding: Any) -> str:
    """x ≥ 0 as text, rounded by `floor` or `ceil` to so many significant figures."""
    exponent = (x.numerator.bit_length() - x.denominator.bit_length()) * 30103 // 100000 - figures
    exponent += len(str(floor(x / Fraction(10) ** exponent))) - figures  # log₁₀ 2 gave it only roughly
    text = str(rounding(x / Fraction(10) ** exponent))
    return f"{text[0]}.{text[1:]}e{exponent + len(text) - 1}" if x else "0"


def check_size(size: int, width: int, bits: int) -> None:
    fits = size <= MAX_SIZE and bits <= MAX_BITS and size * size * width * (bits + 256) ** 2 <= MAX_WORK
    require(fits, f"{size} vectors for {width} columns at {bits} bits is too large; use fewer columns or digits")


def _rows(X: Any, weights: Any, facts: dict[str, Any], if_missing: str) -> Iterator[list[float]]:
    """The rows that count, each with its weight in front. The rows are tallied and hashed into `facts`."""
    names, width, end = facts["names"], facts["columns"], object()
    given, picks = list(getattr(X, "columns", ())), None
    given = names if given == list(range(len(given))) else list(map(str, given))  # 0, 1, 2, ... are not names
    if names and given != names:
        for name in names:
            require(given.count(name) == 1, f"the data must have exactly one column called {name!r}")
        picks = [given.index(name) for name in names]
    digest, pack = sha256(json.dumps(names).encode()), struct.Struct(f"<{width + 1}d").pack
    rows: Any = X.to_numpy() if hasattr(X, "to_numpy") else X
    pairs: Any = zip(rows, repeat(1)) if weights is None else zip_longest(rows, weights, fillvalue=end)
    for i, (row, weight) in enumerate(pairs):
        require(row is not end and weight is not end, "sample_weight must have one weight for each row")
        try:
            cells = [weight, *([row[j] for j in picks] if picks else row)]
            cells = [nan if x is None or type(x).__name__ == "NAType" else float(x) for x in cells]
        except (TypeError, ValueError, OverflowError) as error:
            raise CertificateError(f"row {i} and its weight must be numbers: {error}") from None
        if len(cells) != width + 1 or not (isfinite(cells[0]) and cells[0] >= 0):
            raise CertificateError(f"row {i} must have {width} columns, and a finite weight of 0 or more")
        if not all(map(isfinite, cells)):
            require(all(isfinite(x) or x != x for x in cells), f"row {i} has an infinite value; correct it")
            require(not if_missing, f"row {i} has a missing value; {if_missing}")
            cells = [x if x == x else nan for x in cells]  # one bit pattern for all NaNs
            facts["dropped"] += 1
        elif cells[0]:
            yield cells
        digest.update(pack(*cells))
        facts["rows"] += 1
    facts["sha256"] = digest.hexdigest()


def read(X: Any, weights: Any, names: Optional[list[str]], d: int, options: dict[str, Any], if_missing: str) -> Data:
    """One pass over the data. A row with a hole is refused with the advice `if_missing`, or dropped if that is empty.

    Proofs: scatter_about_origin.
    """
    facts = {"rows": 0, "columns": d, "names": names, "weighted": weights is not None, "dropped": 0}
    rows = _rows(X, weights, facts, if_missing)
    block = list(islice(rows, min(d, MAX_SIZE + 1)))
    require(block, "the data has no complete row with a weight above 0")
    check_size(len(block), d, 0)
    is_wide, total, sums, low, high = len(block) < d, Fraction(0), [Fraction(0)] * d, block[0][1:], block[0][1:]
    moments = [{k: Fraction(0) for k in range(j if is_wide else 0, j + 1)} for j in range(d)]  # Σ w x_j x_k
    while block:
        cells = list(zip(*block))
        low, high = list(map(min, low, map(min, cells[1:]))), list(map(max, high, map(max, cells[1:])))
        (w, per), *columns = map(integers, cells)
        total += Fraction(sum(w), per)
        for j, (x, q) in enumerate(columns):
            wx = list(map(mul, w, x))
            sums[j] += Fraction(sum(wx), per * q)
            for k in moments[j]:
                moments[j][k] += Fraction(dot(wx, columns[k][0]), per * q * columns[k][1])
        block = list(islice(rows, 1000))
    divisor, scale = total - Fraction(options["ddof"]), options["scale"]
    require(divisor > 0, f"the rows must count for more than ddof={options['ddof']}; add rows or lower ddof")
    o = [s / total if options["center"] else Fraction(a if scale == "minmax" else 0) for s, a in zip(sums, low)]
    rest = [s - total * origin for s, origin in zip(sums, o)]
    # Σ w (x_j - o_j)(x_k - o_k), about the origin o; for a wide table only the diagonal
    scatter = [{k: t - o[j] * sums[k] - o[k] * rest[j] for k, t in row.items()} for j, row in enumerate(moments)]
    squares = [row[j] / divisor for j, row in enumerate(scatter)]
    spans = [(Fraction(b) - Fraction(a)) ** 2 for a, b in zip(low, high)]
    scales = [s or 1 for s in (squares if scale == "standard" else spans)] if scale else [1] * d  # each one squared
    unit = max(square / s for square, s in zip(squares, scales))
    require(unit, "all rows are alike, so there is no variance to certify")
    right = factors = [1 / (divisor * unit * s) for s in scales]
    if is_wide:  # the one block is the whole table
        ends = [origin.as_integer_ratio() for origin in o]
        exact = [([cell * b - a * q for cell in x], q * b) for (x, q), (a, b) in zip(columns, ends)]
        right = [Fraction(weight, per) for weight in w]
    else:
        exact = [integers([scatter[max(j, k)][min(j, k)] for k in range(d)]) for j in range(d)]
    return Data(facts, [row for row, _ in exact], [f / q**2 for f, (_, q) in zip(factors, exact)], right, unit)


def rounded(data: Data, bits: int) -> tuple[Integers, Optional[Integers]]:
    """K in units of 2 ** -bits, with an error of norm at most 3 d²; and for a wide table Φ, where K = Φ Φᵀ.

    Proofs: gram_eigenpairs, gram_rounding.
    """
    left = [(f.numerator << 2 * bits, f.denominator) for f in data.left]
    rows = [
        [times_root(x, p * a, q * b) for x, (p, q) in zip(column, left)]
        for column, (a, b) in zip(zip(*data.matrix), map(Fraction.as_integer_ratio, data.right))
    ]
    return (products(rows, rows, bits), rows) if len(rows) < len(left) else (rows, None)


def congruent(matrix: Integers, vectors: Integers, bits: int) -> Integers:
    """V A Vᵀ, rounded once."""
    return products([[dot(row, v) for row in matrix] for v in vectors], vectors, 2 * bits)


def distance(matrix: Integers, diagonal: Sequence[int]) -> int:
    """A bound on the Frobenius distance to a diagonal matrix, from the matrix as it was before rounding."""
    apart = [x - diagonal[i] if i == j else x for i, row in enumerate(matrix) for j, x in enumerate(row)]
    return length(apart) + len(matrix)


def enclose(matrix: Integers, factor: Optional[Integers], vectors: Integers, bits: int) -> Spectrum:
    """Proofs: nearest_orthogonal, congruence_error, weyl_bound."""
    size, d = len(matrix), len(factor[0] if factor else matrix)
    skew = distance(products(vectors, vectors, bits), [1 << bits] * size)
    require(skew <= 1 << bits, "the witness's vectors are not orthonormal")
    turned = congruent(matrix, vectors, bits)
    values = sorted((max(row[i], 0) for i, row in enumerate(turned)), reverse=True) + [0] * (d - size)
    error = distance(turned, values) + 6 * d * d + 3 * d * skew  # off the diagonal, rounding K, V not orthogonal
    cuts = [0] + [i for i in range(1, d) if values[i - 1] - values[i] > 2 * error] + [d]
    return Spectrum(bits, vectors, factor, values, error, list(map(range, cuts, cuts[1:])))


def sine(spectrum: Spectrum, component: Sequence[float], own: range) -> Fraction:
    """A bound on the sine of the angle from a component to the span of a group's true axes.

    Proofs: davis_kahan, projection_drift, wide_share, sine_from_shares.
    """
    bits, vectors, factor, values, error, groups = spectrum
    c, d = integers(component)[0], len(values)
    if not any(c):
        return Fraction(1)
    g, square = ([dot(row, c) for row in factor], dot(c, c) << 2 * bits) if factor else (c, dot(c, c))

    def share(group: range, side: int) -> int:
        """The squared cosine to a group that is not the last, in units of 4 ** -bits: too large (1) or small (-1)."""
        gap = min(values[i - 1] - values[i] for i in (group.start, group.stop) if i)
        drift = error + (2 * d * error << bits) // gap + 2  # V's error, the true axes' turn, and rounding
        along = length([times_root(dot(vectors[i], g), 1, square) for i in group]) + side * drift
        value = values[group[-1 if side > 0 else 0]] - side * error if factor else 1 << bits
        return (max(along, 0) ** 2 << bits) // value + (side > 0)

    outside = sum(share(group, 1) for group in groups[:-1]) if own == groups[-1] else 4**bits - share(own, -1)
    bound = Fraction(isqrt(outside) + 1, 1 << bits)
    return min(bound + bound / 10**9 + Fraction(1, 10**30), Fraction(1))  # so that the nearest float is a bound too


def conclude(data: Data, spectrum: Spectrum, nulls: Integers, options: Any, model: Any, digits: int) -> Certificate:
    """Proofs: null_vectors, digits_throughout."""
    bits, vectors, _, values, error, groups = spectrum
    places = {max((i for i, x in enumerate(v) if x), default=-1) for v in nulls} - {-1}
    require(len(places) == len(nulls), "the witness's null vectors are not independent")
    require(not any(dot(row, v) for v in nulls for row in data.matrix), "the witness has a false null vector")
    least = 0
    for group in groups:  # each must be narrow; one that reaches 0 is measured against the one before it
        low, high = values[group[-1]] - error, values[group[0]] + error
        least = low if low > 0 else least
        require((high - low) * 10 ** (digits + 1) <= least, f"the witness does not prove {digits} digits for this data")
    own = [group for group in groups for _ in group][: len(model["components"])]
    intervals, correct = [], []
    for i, claimed in enumerate(model["variances"]):
        low = values[i] - error if values[own[i][-1]] > error else 0
        ends = (low, values[i] + error) if i < len(vectors) - len(nulls) else (0, 0)
        a, b = (data.unit * end / 2**bits for end in ends)
        intervals.append([decimal(a, digits + 3, floor), decimal(b, digits + 3, ceil)])
        misses = [] if claimed is None else [(abs(Fraction(claimed) - x), x) for x in map(Fraction, intervals[-1])]
        right = (n for n in range(digits, 0, -1) if misses and all(miss * 10**n <= x for miss, x in misses))
        correct.append(next(right, 0))
    angles = [decimal(sine(spectrum, c, group), 4, ceil) for c, group in zip(model["components"], own)]
    witness = {key: [list(map(hex, v)) for v in rows] for key, rows in (("vectors", vectors), ("nulls", nulls))}
    return Certificate(
        {"format": FORMAT, "version": VERSION, "data": data.facts, "options": options, "n_components": len(own)}
        | {"digits": digits, "variances": intervals, "correct_digits": correct, "angles": angles}
        | {"groups": [[group[0], group[-1]] for group in own], "model": model, "witness": {"bits": bits, **witness}}
    )


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    require(len(dict(pairs)) == len(pairs), "a key is repeated")
    return dict(pairs)


def _is_list(items: Any, size: int, *types: type) -> bool:
    return type(items) is list and len(items) == size and set(map(type, items)) <= set(types)


def parse(text: str) -> dict[str, Any]:
    """The JSON object, with the form and size of all that `verify` calculates from checked. It proves nothing."""
    try:
        require(isinstance(text, (str, bytes)), "it must be the text that to_json() gives")
        require(len(text) <= MAX_TEXT, f"it is longer than {MAX_TEXT:,} characters")
        whole = lambda s: int(s) if len(s) < 25 else nan  # noqa: E731 - no field takes a NaN
        document: dict[str, Any] = json.loads(text, object_pairs_hook=_object, parse_int=whole)
        require(document["format"] == FORMAT, f"its format is not {FORMAT!r}")
        require(document["version"] == VERSION, f"its version is not {VERSION}; a newer purepca may read it")
        data, options, model, witness = (document[key] for key in ("data", "options", "model", "witness"))
        counts = d, k, digits, bits = data["columns"], document["n_components"], document["digits"], witness["bits"]
        size, vectors = len(witness["vectors"]), witness["vectors"] + witness["nulls"]
        require(all(type(n) is int and n > 0 for n in (*counts, size)), "a count is not a whole number above 0")
        require(digits <= MAX_DIGITS and k <= d and len(witness["nulls"]) < size <= d, "a count is too large")
        check_size(size, max(d, k * d // size), bits)
        require(data["names"] is None or _is_list(data["names"], d, str), "it needs one name for each column, or none")
        typed = type(options["center"]) is bool and type(options["ddof"]) in (int, float) and options["ddof"] >= 0
        require(typed and len(options) == 3, "its options are not center, scale and ddof")
        require(options["scale"] in (None, "standard", "minmax"), "its scale is not null, standard or minmax")
        fits = _is_list(model["variances"], k, int, float, type(None)) and _is_list(model["components"], k, list)
        require(fits and len(model) == 2, f"its model does not have {k} variances and components")
        require(all(_is_list(c, d, int, float) for c in model["components"]), f"a component is not {d} numbers")
        numbers = chain([options["ddof"]], filter(None, model["variances"]), *model["components"])
        require(all(map(isfinite, numbers)), "a number is not finite")
        short = (_is_list(v, size, str) and max(map(len, v)) <= bits // 4 + 5 for v in vectors)
        require(all(short), f"a witness vector is not {size} integers of {bits} bits")
        for key in ("vectors", "nulls"):
            witness[key] = [[int(x, 16) for x in v] for v in witness[key]]
        near_one = (abs(dot(v, v).bit_length() - 2 * bits) < 2 for v in witness["vectors"])
        require(all(near_one), "a witness vector is far from length 1")  # a false `bits` must not cost any time
        return document
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        reason = f"it lacks the field {error}" if isinstance(error, KeyError) else error
        raise CertificateError(f"this is not a valid certificate: {reason}") from None


def verify(text: str, X: Any, sample_weight: Any = None) -> Certificate:
    """Check a certificate against the data, and return what is proved. Raises CertificateError unless it all holds."""
    claimed = parse(text)
    facts, options, witness = claimed["data"], claimed["options"], claimed["witness"]
    weighted = sample_weight is not None
    require(facts.get("weighted") is weighted, f"the certificate is for rows with{'out' * weighted} weights")
    if_missing = "" if facts.get("dropped") else "the certified data had none"
    data = read(X, sample_weight, facts["names"], facts["columns"], options, if_missing)
    for key, found in data.facts.items():
        require(facts.get(key) == found, f"this is not the certified data: the field {key!r} differs")
    require(len(witness["vectors"]) == len(data.right), f"the witness needs {len(data.right)} vectors")
    spectrum = enclose(*rounded(data, witness["bits"]), witness["vectors"], witness["bits"])
    proved = conclude(data, spectrum, witness["nulls"], options, claimed["model"], claimed["digits"])
    require(claimed.keys() == proved.document.keys() and len(witness) == 3, "a field is missing or unknown")
    for key in sorted(claimed.keys() - {"model", "witness"}):
        require(claimed[key] == proved.document[key], f"the field {key!r} is not what the witness proves")
    return proved

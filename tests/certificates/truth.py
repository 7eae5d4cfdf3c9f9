"""Hold a certificate against the mpmath oracle."""

from fractions import Fraction

import mpmath

from purepca import certify, verify
from tests.oracle import reference


def real(x):
    x = Fraction(x)
    return mpmath.mpf(x.numerator) / x.denominator


def true_sine(component, truth, group):
    outside = [mpmath.fdot(axis, component) for i, axis in enumerate(truth.axes) if i not in group]
    return mpmath.norm(outside) / mpmath.norm(component) if any(component) else 1


def weighted_lean(component, truth, place, free):
    own, terms = truth.variances[place], []
    for j, (variance, axis) in enumerate(zip(truth.variances, truth.axes)):
        if j != place and j not in free:
            terms.append(mpmath.fdot(axis, component) * (variance - own) / max(variance, own))
    return mpmath.norm(terms) / mpmath.norm(component) if any(component) else 1


def null_places(rows, weights, ddof, truth):
    """Which true variances rounding the cells can explain, if each error is used once."""
    pairs = [(row, Fraction(w)) for row, w in zip(rows, weights or [1] * len(rows)) if w]
    noise, divisor = [], sum(w for _, w in pairs) - Fraction(ddof)
    for j, scale in enumerate(truth.scales):
        is_exact = all(row[j] % 1 == 0 and abs(row[j]) < 2**53 for row, _ in pairs)
        square = sum(w * Fraction(row[j]) ** 2 for row, w in pairs) / divisor / 2**102
        noise.append(0 if is_exact else mpmath.sqrt(real(square) * max(1, len(truth.scales) / len(pairs))) / scale)
    left = {
        i: mpmath.matrix([x * r for x, r in zip(axis, noise)]) / mpmath.sqrt(variance)
        for i, (variance, axis) in enumerate(zip(truth.variances, truth.axes))
        if variance > truth.zero
    }
    while left and mpmath.norm(left[(i := max(left, key=lambda i: mpmath.norm(left[i])))]) >= 1:
        used = left.pop(i)
        left = {j: v - used * mpmath.fdot(v, used) / mpmath.fdot(used, used) for j, v in left.items()}
    return [i not in left for i in range(len(noise))]


def checked(model, rows, digits=15, weights=None, precision=150):
    """Certify and verify, and require every bound to be both true and tight."""
    certificate = certify(model, rows, digits, weights)
    proved = verify(certificate.to_json(), iter(rows), weights)
    assert vars(proved) == vars(certificate)
    options = {key: getattr(model, key) for key in ("center", "scale", "ddof") if hasattr(model, key)}
    truth = reference(rows, weights=weights, digits=precision, **options)
    least = min(variance for variance in truth.variances if variance > truth.zero)
    assert len(proved.variances) == len(proved.angles) == len(proved.correct_digits) == len(model.components_)
    with mpmath.workdps(precision):
        is_null = null_places(rows, weights, options.get("ddof", 1), truth)
        for place, variance in enumerate(truth.variances):  # noise that the model states counts like any variance
            stated = model.explained_variance_[is_null[:place].count(False) :][:1]
            is_null[place] &= not any(x and abs(x - variance) < variance / 10**6 for x in stated)
        order = sorted(range(len(is_null)), key=is_null.__getitem__)
        assert proved.nulls == [i for i, place in enumerate(order[: len(proved.angles)]) if is_null[place]]
        for i, (low, high) in enumerate(proved.variances):
            variance, claimed = truth.variances[order[i]], float(model.explained_variance_[i])
            group = [order[j] for j in proved.groups[i]]
            assert real(low) - truth.zero <= variance <= real(high) + truth.zero
            if variance > truth.zero:
                assert (high - low) * 10**digits <= low
            else:
                assert low == 0 and real(high) * 10**digits <= least
            if i in proved.nulls and (claimed == 0 or variance <= truth.zero):
                assert proved.correct_digits[i] == (digits if claimed == 0 else 0)
            else:
                error = abs(claimed / variance - 1) if mpmath.isfinite(claimed) else 1
                assert proved.correct_digits[i] == 0 or error <= mpmath.mpf(10) ** -proved.correct_digits[i]
                assert proved.correct_digits[i] == digits or error > mpmath.mpf(10) ** -proved.correct_digits[i] / 12
            assert order[i] in group
            spread = truth.variances[group[0]] - truth.variances[group[-1]]
            assert all(is_null[j] for j in group) or spread <= abs(variance) / 10 ** (digits + 50)
            component = [float(x) for x in model.components_[i]]
            sine = true_sine(component, truth, group)
            assert min(sine - 1e-60, 1) <= proved.angles[i] <= 1.01 * sine + 1e-17
            lean = weighted_lean(component, truth, order[i], group if i in proved.nulls else [])
            grade = proved.grades["axes"][i]
            assert grade == 0 or lean <= mpmath.mpf(10) ** -grade
            assert grade >= 15 or lean > mpmath.mpf(10) ** -grade / 12 or i in proved.nulls
    return proved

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
        for i, (low, high) in enumerate(proved.variances):
            variance, claimed, group = truth.variances[i], float(model.explained_variance_[i]), proved.groups[i]
            assert real(low) - truth.zero <= variance <= real(high) + truth.zero
            if variance > truth.zero:
                assert (high - low) * 10**digits <= low
                error = abs(claimed / variance - 1) if mpmath.isfinite(claimed) else 1
                assert proved.correct_digits[i] == 0 or error <= mpmath.mpf(10) ** -proved.correct_digits[i]
                assert proved.correct_digits[i] == digits or error > mpmath.mpf(10) ** -proved.correct_digits[i] / 12
            else:
                assert low == 0 and real(high) * 10**digits <= least
                assert proved.correct_digits[i] == (digits if claimed == high == 0 else 0)
            assert i in group
            spread = truth.variances[group[0]] - truth.variances[group[-1]]
            assert spread <= abs(variance) / 10 ** (digits + 50) + truth.zero
            sine = true_sine([float(x) for x in model.components_[i]], truth, group)
            assert min(sine - 1e-60, 1) <= proved.angles[i] <= 1.01 * sine + 1e-17
    return proved

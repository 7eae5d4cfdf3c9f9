"""Scaling.

PCA favours columns with large numbers. When the units are arbitrary, each column is first brought to a common scale.
Both ways of doing so divide by a spread, so both need a column that varies.
"""

from purepca.moments import scaling

from .. import Proof, column, index, let, scalars, sqrt, total, unequal, vectors
from ..claims import claim
from ..shipped import computed, running
from .common import n

i = index("i", n)


@claim()
def minmax_range(p: Proof) -> None:
    """Min-max scaling lands in [0, 1], and takes the minimum a to 0 and the maximum b to 1."""
    (x,) = scalars("x", over=i)
    a, b = scalars("a b")
    p.assume(a <= x, "no value is below the minimum")
    p.assume(x <= b, "no value is above the maximum")
    p.assume(a < b, "the column varies")
    z = let("z_i", (x - a) / (b - a))

    p.start(z)
    p.at_least(0, "neither the numerator nor the denominator is negative", gap=(x - a) / (b - a))

    p.start(z)
    p.at_most(1, "the same, measured from the other end", gap=(b - x) / (b - a))
    p.twin(1 / (b - a))

    p.start((a - a) / (b - a), "At the ends")
    p.equals(0, "the numerator is zero")
    p.start((b - a) / (b - a))
    p.equals(1, "cancel")
    p.qed(n=3, x_i=[2, 3, 6], a=2, b=6)


@claim()
def standardised_moments(p: Proof) -> None:
    """Standardising gives mean 0 and variance 1, if one divisor m serves for both variances.

    The divisor is usually n or n − 1.
    """
    (x,) = scalars("x", over=i)
    (m,) = scalars("m")
    mean = let("μ", total(x, i) / n)
    p.assume(m > 0)
    p.assume(total((x - mean) ** 2, i) > 0, "the column varies")
    deviation = let("σ", sqrt(total((x - mean) ** 2, i) / m))
    z = let("z_i", (x - mean) / deviation)

    p.start(total(z, i) / n, "The mean")
    p.equals((total(x, i) - n * mean) / (n * deviation), "a sum is linear")
    p.equals(0, "n μ is the sum of the values")

    p.start(total(z**2, i) / m, "The variance")
    p.equals(total((x - mean) ** 2, i) / (m * deviation**2), "take σ² out of the sum")
    p.equals(1, "m σ² is that very sum")
    p.twin(n / m)
    p.qed(n=3, m=2, x_i=[1, 3, 5])


@claim()
def scaling_code(p: Proof) -> None:
    """The shipped scaling computes (x − origin) / scale, and the shipped inverse undoes it.

    The origin is held as two floats, o + e, so that a large offset costs no digits. The code has a short cut for e = 0
    and the scale 1, which gets a run of its own.
    """
    (x,) = vectors("x", 3)
    o, e, s = scalars("o e s")
    ones = let("u", column(1, 1, 1))
    p.assume(s > 0, "a scale is positive")
    p.assume(unequal(e, 0), "the general case")
    with running(p, scaling.standardized, scaling.unscaled) as symbolic:
        scaled = scaling.standardized(*symbolic([x, o, e, s]))
        back = scaling.unscaled(scaled, *symbolic([o, e, s]))
        centred = scaling.standardized(*symbolic([x, o, 0, 1]))
        uncentred = scaling.unscaled(centred, *symbolic([o, 0, 1]))

    p.start(computed("z", scaled, "what `standardized(x, o, e, s)` returns"))
    p.equals((x - (o + e) * ones) / s, "run the code")
    p.twin((x - o * ones) / s)
    p.start(computed("y", back, "what `unscaled(z, o, e, s)` returns"))
    p.equals(x, "run the code")

    p.start(computed("z'", centred, "what `standardized(x, o, 0, 1)` returns"), "The short cut")
    p.equals(x - o * ones, "run the code")
    p.start(computed("y'", uncentred, "what `unscaled(z', o, 0, 1)` returns"))
    p.equals(x, "run the code")
    p.qed()


@claim()
def scale_choice_code(p: Proof) -> None:
    """The shipped choice of origin and scale is the mean and standard deviation, or the minimum and the range.

    The code is told of n values with mean μ + e, root mean square distance r from it, minimum a and maximum b.
    """
    μ, e, r, a, b, m = scalars("μ e r a b m")
    p.assume(m > 0, "the divisor, n − ddof")
    p.assume(r > 0, "the column varies")
    p.assume(a < b, "likewise")
    p.assume(unequal(e, 0), "rounding the mean lost something")
    with running(p, scaling.scaling_for) as symbolic:
        profile = scaling.Profile(*symbolic([n, [μ], [e], [r], [a], [b]]))
        standard = scaling.scaling_for(profile, True, "standard", symbolic(m))
        minmax = scaling.scaling_for(profile, False, "minmax", symbolic(m))
        origin = standard.origin[0] + standard.remainder[0]

    p.start(computed("o", origin, "the origin for standard scaling"), "Standard scaling")
    p.equals(μ + e, "run the code")
    p.start(computed("s", standard.scale[0], "its scale") ** 2)
    p.equals(n * r**2 / m, "run the code; n r² is the sum of squared deviations")
    p.twin(r**2)

    p.start(computed("o'", minmax.origin[0], "the origin for min-max scaling, uncentred"), "Min-max scaling")
    p.equals(a, "run the code")
    p.start(computed("s'", minmax.scale[0], "its scale"))
    p.equals(b - a, "run the code")
    p.start(computed("z̄", minmax.offset[0], "the mean that it reports for the scaled values"))
    p.equals((μ + e - a) / (b - a), "run the code")
    p.qed(n=4, m=3, μ=2, e="1/8", r=1, a=1, b=3)

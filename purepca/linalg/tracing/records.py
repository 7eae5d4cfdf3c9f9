"""What `steps` reports of each step. The numbers are of the run's own type, and in A's units and coordinates."""

from typing import NamedTuple, Union

Numbers = tuple[float, ...]


class Rotation(NamedTuple):
    """One step of Jacobi's iteration."""

    number: int  # from 1
    sweep: int  # from 1
    p: int  # the entry (p, q) was made zero
    q: int
    angle: float  # in radians; always a float
    off_norm: float  # of all that is still off the diagonal
    matrix: tuple[Numbers, ...]  # after the rotation: V A Vᵀ
    vectors: tuple[Numbers, ...]  # the rows of V
    entry: float  # what stood at (p, q) before
    converged: bool
    shift: float  # 0
    phase: str  # the rule that chose p and q: "sorted", "cyclic" or "largest"


class Estimate(NamedTuple):
    """One step of a method that finds one pair at a time."""

    number: int  # from 0, the start, for each component
    component: int  # how many pairs have been deflated
    value: float  # the Rayleigh quotient
    vector: Numbers  # of length 1; in fractions, its largest entry is 1
    residual: float  # ‖A x - value x‖ / ‖x‖ in the deflated matrix
    stride: int  # the power of the matrix that this step applied: 0 at the start, above 1 after squaring
    converged: bool  # if so, the pair is deflated next
    shift: float  # the step used A - shift I
    phase: str  # "start", "power", "squared", "ascent", "inverse" or "rqi"


class RitzEstimate(NamedTuple):
    """One step of Lanczos' method."""

    number: int  # from 1: how many vectors the basis has
    value: float  # the largest Ritz value, its vector and its residual
    vector: Numbers
    residual: float
    values: Numbers  # the same for the k largest, or as many as there are so far
    vectors: tuple[Numbers, ...]
    residuals: Numbers
    alpha: float  # the new entries of the tridiagonal matrix, on its diagonal and beside it
    beta: float
    overlap: float  # the largest dot product of the new vector with an earlier one: 0, but for rounding
    converged: bool
    shift: float  # 0
    phase: str  # "lanczos", or "restart" after a β of zero


Record = Union[Rotation, Estimate, RitzEstimate]

"""What a solver raises instead of returning a wrong answer."""


def counted_steps(count: int) -> str:
    return "1 step" if count == 1 else f"{count} steps"


class ConvergenceError(ArithmeticError):
    """An iteration reached its limit. `steps` is how many it took, and `residual` what was still left."""

    def __init__(self, method: str, steps: int, residual: float, cure: str = "try another solver") -> None:
        super().__init__(method, steps, residual, cure)
        self.steps, self.residual = steps, residual

    def __str__(self) -> str:
        method, steps, residual, cure = self.args
        return f"{method} did not converge in {counted_steps(steps)} (residual {residual:.3g}); {cure}"

"""What a solver raises instead of returning a wrong answer."""


class ConvergenceError(ArithmeticError):
    """An iteration reached its limit. `steps` is how many it took, and `residual` what was still left."""

    def __init__(self, method: str, steps: int, residual: float, cure: str = "try another solver") -> None:
        super().__init__(method, steps, residual, cure)
        self.steps, self.residual = steps, residual

    def __str__(self) -> str:
        return "{} did not converge in {} steps (residual {:.3g}); {}".format(*self.args)

"""The model that callers use. Data flows one way: rows, moments, spectrum, attributes, scores."""

from typing import Any, Optional, Union

from ..linalg.checks import check_choice, is_whole
from ..linalg.compact import ON_A_BOARD, tidily
from ..linalg.primitives import NotFittedAttribute, dot
from ..linalg.shapes import Rows
from ..linalg.solvers import SOLVERS
from ..moments.accumulator import Moments
from ..moments.names import column_names
from ..moments.rows import Table, held
from ..numerics.attributes import DERIVED, stored_attributes
from ..numerics.covariance import solve_covariance
from ..numerics.fit import Solution, check_sums_suit, solve_moments, solve_table
from ..numerics.imputation import solve_imputed
from ..numerics.options import Options
from ..numerics.projection import distances, log_likelihoods, model_covariance, model_precision, rows_from, scores_of
from ..numerics.selection import check_components
from .estimator import Estimator, attributes_of, contained, container_of, like, plain
from .state import OPTIONS, Fit
from .storage import model_from_json, model_to_json
from .summary import summary_html, summary_text


def _attributes(solution: Solution, n_components: Any, center: bool, source: Union[Table, Moments]) -> dict[str, Any]:
    attributes = stored_attributes(solution, n_components, center)
    attributes["n_dropped_rows_"] = source.dropped
    if source.names:
        attributes["feature_names_in_"] = source.names
    return attributes


class PCA(Estimator):
    """Principal component analysis. docs/reference.md describes every option, method and attribute.

    >>> pca = PCA(1).fit([[1, 2], [2, 4], [3, 6]])
    >>> round(pca.explained_variance_[0], 12), [round(x, 3) for x in pca.components_[0]]
    (5.0, [0.447, 0.894])
    """

    components_: Rows
    loadings_: Rows
    explained_variance_: list[float]
    explained_variance_ratio_: list[float]
    cumulative_variance_ratio_: list[float]
    standard_deviations_: list[float]
    singular_values_: list[float]
    mean_: list[float]
    scale_: list[float]
    noise_variance_: float
    error_bound_: float
    n_samples_: float
    rank_: int
    feature_names_in_: list[str]

    def __init__(
        self,
        n_components: Union[int, float, str, None] = None,
        *,
        center: bool = True,
        scale: Optional[str] = None,
        whiten: bool = False,
        ddof: float = 1,
        solver: str = "auto",
        missing: str = "error",
        copy: bool = True,
        svd_solver: str = "auto",
        tol: float = 0.0,
        iterated_power: Union[int, str] = "auto",
        n_oversamples: int = 10,
        power_iteration_normalizer: str = "auto",
        random_state: Any = None,
        batch_size: Optional[int] = None,
    ) -> None:
        self.n_components = n_components
        self.center = center
        self.scale = scale
        self.whiten = whiten
        self.ddof = ddof
        self.solver = solver
        self.missing = missing
        # scikit-learn's solver arguments, which cannot change the answer here
        self.copy, self.svd_solver, self.tol, self.iterated_power = copy, svd_solver, tol, iterated_power
        self.n_oversamples, self.power_iteration_normalizer = n_oversamples, power_iteration_normalizer
        self.random_state, self.batch_size = random_state, batch_size

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> "PCA":
        """Fit to rows, one sample each. A weight of 3 counts as the row three times. `y` is ignored."""
        options = self._options()
        table = Table(X, sample_weight, "keep" if self.missing == "impute" else self.missing)
        filling: dict[str, Any] = {}
        if self.missing == "impute":
            solution, moments, filling = solve_imputed(table, options, getattr(X, "imputation_progress", None))
        else:
            solution, moments = solve_table(table, options)
        attributes = _attributes(solution, self.n_components, options.center, table)
        attributes.update(filling)
        return self._keep(attributes, moments, container_of(X))

    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> "PCA":
        """Add rows to those seen so far. Nothing is solved until a result is asked for."""
        options = self._options()
        if self.missing == "impute":
            raise ValueError("missing='impute' needs all rows at once; use fit, or missing='drop'")
        fit = self._fit or Fit({}, Moments(), True, {}, None, {})
        if fit.moments is None:
            raise ValueError("a model from JSON, a matrix or a copied wide fit has no sums to add to; fit it afresh")
        check_sums_suit(fit.moments, fit.options.get("n_components"), options)
        moments = fit.moments.with_rows(X, sample_weight, self.missing)
        known = {"n_features_in_": moments.width, "feature_names_in_": moments.names}
        container = container_of(X) if fit.container is None else fit.container
        return self._keep({name: value for name, value in known.items() if value}, moments, container, True)

    def fit_moments(self, moments: Moments) -> "PCA":
        """Fit to the rows that some `Moments` have summed."""
        if not isinstance(moments, Moments):
            raise TypeError(f"fit_moments takes Moments, not a {type(moments).__name__}; for rows, use fit")
        return self._keep(self._solved(moments), moments)

    def fit_covariance(self, C: Any, n_samples: Optional[int] = None, mean: Any = None) -> "PCA":
        """Fit to a covariance or correlation matrix. The mean is taken to be 0 unless it is given."""
        names, options = column_names(C), self._options()
        solution = solve_covariance(C, names, n_samples, mean, options)
        attributes = stored_attributes(solution, self.n_components, options.center)
        if names:
            attributes["feature_names_in_"] = names
        return self._keep(attributes, None, container_of(C))

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> Any:
        X = held(X)
        return self.fit(X, y, sample_weight).transform(X)

    def transform(self, X: Any) -> Any:
        """Each row's coordinates along the components."""
        return self._scores_like(X, scores_of(plain(self), X, self.whiten))

    def inverse_transform(self, scores: Any) -> Any:
        """The rows that have these scores and lie in the components' span."""
        return like(scores, rows_from(plain(self), scores))

    def hotelling_t2(self, X: Any) -> Any:
        """Σ t² / λ for each row: how far out it lies along the components."""
        return like(X, [dot(t, t) for t in scores_of(plain(self), X, True)])

    def reconstruction_error(self, X: Any) -> Any:
        """Each row's squared distance from the components' span, after scaling."""
        return like(X, [residual * residual for _, residual in distances(plain(self), X)])

    def get_covariance(self) -> Any:
        """The covariance under probabilistic PCA: the components, and equal noise in every other direction."""
        return self._like_fitted(model_covariance(plain(self)))

    def get_precision(self) -> Any:
        """The inverse of that covariance."""
        return self._like_fitted(model_precision(plain(self)))

    def score_samples(self, X: Any) -> Any:
        """Each row's log-likelihood under probabilistic PCA."""
        return like(X, log_likelihoods(plain(self), X))

    def score(self, X: Any, y: Any = None) -> float:
        """The rows' mean log-likelihood."""
        each = log_likelihoods(plain(self), X)
        if not each:
            raise ValueError("the data is empty; a score needs at least 1 row")
        return sum(each) / len(each)

    def summary(self) -> str:
        return summary_text(plain(self))

    def _repr_html_(self) -> Optional[str]:
        return summary_html(plain(self)) if hasattr(self, "components_") else None

    @tidily
    def to_json(self) -> str:
        return model_to_json(plain(self))

    @classmethod
    def from_json(cls, text: Union[str, bytes]) -> "PCA":
        options, stored = model_from_json(text)
        model = cls(**options)
        model._options()
        return model._keep(stored)

    def _options(self) -> Options:
        """Checked when fitting, not when constructing, as scikit-learn requires."""
        check_components(self.n_components)
        check_choice("center", self.center, (True, False))
        check_choice("scale", self.scale, (None, "standard", "minmax"))
        check_choice("whiten", self.whiten, (True, False))
        check_choice("solver", self.solver, SOLVERS)
        check_choice("missing", self.missing, ("error", "drop", "impute"))
        if not ((is_whole(self.ddof) or isinstance(self.ddof, float)) and 0 <= self.ddof < 1e30):
            raise ValueError(f"ddof must be a number, 0 or more, not {self.ddof!r}")
        count: Any = self.n_components
        ddof = int(self.ddof) if is_whole(self.ddof) else float(self.ddof)  # not an array library's own type
        return Options(int(count) if is_whole(count) else None, bool(self.center), self.scale, ddof, self.solver)

    def _solved(self, moments: Moments) -> dict[str, Any]:
        options = self._options()
        return _attributes(solve_moments(moments, options), self.n_components, options.center, moments)

    def _keep(
        self, attributes: dict[str, Any], moments: Any = None, container: Any = None, streaming: bool = False
    ) -> "PCA":
        """Every fit ends here. Until the one assignment, the model is as it was."""
        fit = Fit({name: getattr(self, name) for name in OPTIONS}, moments, streaming, attributes, container, {})
        for name in [name for name in self.__dict__ if name[-1] == "_"]:  # what a caller put over the last fit's
            delattr(self, name)
        self._fit = fit
        return self

    def __getattr__(self, name: str) -> Any:
        """The fitted attributes. What a fit put off is worked out when it is first asked for."""
        fit = self._fit
        if name[0] != "_" and name[-1] == "_":
            if fit is None:
                raise NotFittedAttribute("this PCA is not fitted yet; call fit first")
            if name in ("n_samples_", "n_samples_seen_"):
                return fit.moments.n_samples if fit.streaming else fit.attributes["n_samples_"]
            if name not in fit.attributes and name != "feature_names_in_":
                if ON_A_BOARD and fit.moments:  # let go of the waiting rows, whose floats lie all over the heap
                    self._fit = fit = Fit(fit.options, fit.moments.folded(), *fit[2:])
                _complete(fit, name)
            if name in fit.attributes:
                value = fit.attributes[name]
                if fit.container is None or not isinstance(value, list):
                    return value
                if name not in fit.arrays:
                    fit.arrays[name] = contained(fit.container, value)
                return fit.arrays[name]
        raise AttributeError(f"'PCA' object has no attribute {name!r}")

    def __dir__(self) -> list[str]:
        """For completion in a shell or a notebook."""
        return list(super().__dir__()) + (list(attributes_of(self)) if hasattr(self, "components_") else [])

    def __getstate__(self) -> dict[str, Any]:
        """The moments of a wide table are its rows. They stay out of a pickle, unless `partial_fit` is under way."""
        state, fit = dict(self.__dict__), self._fit
        if fit and fit.moments and fit.moments.is_wide() and not fit.streaming:
            state["_fit"] = fit._replace(moments=None)
        return state


def _complete(fit: Fit, name: str) -> None:
    """Solve the rows that `partial_fit` gathered, under the options of that time, and derive this attribute."""
    if "components_" not in fit.attributes:
        try:
            fit.attributes.update(PCA(**fit.options)._solved(fit.moments))
        except ValueError as error:
            raise NotFittedAttribute(f"the rows so far give no fit: {error}") from None
    if name in DERIVED:
        fit.attributes[name] = DERIVED[name](fit.attributes, fit.options["ddof"])

"""The model that callers use. Data flows one way: rows, moments, spectrum, attributes, scores."""

from typing import Any, Optional, Union

from ..linalg.checks import check_choice, is_whole
from ..linalg.primitives import NotFittedError, dot
from ..linalg.shapes import Rows
from ..linalg.solvers import SOLVERS
from ..moments.accumulator import Moments
from ..moments.names import column_names
from ..moments.rows import Table, held
from ..numerics.attributes import stored_attributes, with_derived
from ..numerics.covariance import solve_covariance
from ..numerics.imputation import impute
from ..numerics.projection import distances, log_likelihoods, model_covariance, rows_from, scores_of
from ..numerics.routes import FloatMoments, Options, Solution, moments_from, solve_moments, solve_table
from ..numerics.selection import check_components
from .estimator import Estimator, like
from .storage import model_from_json, model_to_json
from .summary import summary_html, summary_text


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
    n_samples_: float
    rank_: int
    feature_names_in_: list[str]

    _moments: Union[Moments, FloatMoments, None] = None  # what partial_fit adds to
    _streaming = False
    _fitted_with: dict[str, Any]  # the options as they were then; set_params may have changed them since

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
    ) -> None:
        self.n_components = n_components
        self.center = center
        self.scale = scale
        self.whiten = whiten
        self.ddof = ddof
        self.solver = solver
        self.missing = missing

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> "PCA":
        """Fit to rows, one sample each. A weight of 3 counts as the row three times. `y` is ignored."""
        options = self._options()
        table = Table(X, sample_weight, "keep" if self.missing == "impute" else self.missing)
        complete, holes, rank = impute(table, options, self.n_components) if self.missing == "impute" else (table, 0, 0)
        solution, moments = solve_table(complete, options)
        self._adopt(solution, table.names, n_dropped_rows_=table.dropped, n_imputed_cells_=holes, imputation_rank_=rank)
        self._moments, self._streaming = moments, False
        return self

    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> "PCA":
        """Add rows to those seen so far. Nothing is solved until a result is asked for."""
        self._options()
        if self.missing == "impute":
            raise ValueError("missing='impute' needs all rows at once; use fit, or missing='drop'")
        state = self.__dict__
        moments, names = self._moments, state.get("feature_names_in_")
        if not moments and "n_features_in_" in state:
            raise ValueError("a model from JSON, a matrix or a copied wide fit has no sums to add to; fit it afresh")
        table = Table(X, sample_weight, self.missing, state.get("n_features_in_"), names)
        batch = Moments().read(table, table)
        moments = moments_from(moments) if isinstance(moments, FloatMoments) else moments or Moments()
        moments.names, moments.dropped = names, state.get("n_dropped_rows_", moments.dropped)
        self._moments, self._streaming = moments.include(batch), True
        if "components_" in state or "n_features_in_" not in state or moments.names != names:
            known = {"n_features_in_": moments.width, "feature_names_in_": moments.names}
            self._replace_attributes({name: value for name, value in known.items() if value})
        return self

    def fit_moments(self, moments: Moments) -> "PCA":
        """Fit to the rows that some `Moments` have summed."""
        if not isinstance(moments, Moments):
            raise TypeError(f"fit_moments takes Moments, not a {type(moments).__name__}; for rows, use fit")
        own = moments + Moments()
        self._adopt(solve_moments(own, self._options()), own.names, n_dropped_rows_=own.dropped)
        self._moments, self._streaming = own, False
        return self

    def fit_covariance(self, C: Any, n_samples: Optional[int] = None, mean: Any = None) -> "PCA":
        """Fit to a covariance or correlation matrix. The mean is taken to be 0 unless it is given."""
        names = column_names(C)
        self._adopt(solve_covariance(C, names, n_samples, mean, self._options()), names)
        self._moments = None
        return self

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> Any:
        X = held(X)
        return self.fit(X, y, sample_weight).transform(X)

    def transform(self, X: Any) -> Any:
        """Each row's coordinates along the components."""
        return self._scores_like(X, scores_of(self, X, self.whiten))

    def inverse_transform(self, scores: Any) -> Any:
        """The rows that have these scores and lie in the components' span."""
        return like(scores, rows_from(self, scores))

    def hotelling_t2(self, X: Any) -> Any:
        """Σ t² / λ for each row: how far out it lies along the components."""
        return like(X, [dot(t, t) for t in scores_of(self, X, True)])

    def reconstruction_error(self, X: Any) -> Any:
        """Each row's squared distance from the components' span, after scaling."""
        return like(X, [residual * residual for _, residual in distances(self, X)])

    def get_covariance(self) -> Rows:
        """The covariance under probabilistic PCA: the components, and equal noise in every other direction."""
        return model_covariance(self)

    def score_samples(self, X: Any) -> Any:
        """Each row's log-likelihood under probabilistic PCA."""
        return like(X, log_likelihoods(self, X))

    def score(self, X: Any, y: Any = None) -> float:
        """The rows' mean log-likelihood."""
        each = log_likelihoods(self, X)
        if not each:
            raise ValueError("the data is empty; a score needs at least 1 row")
        return sum(each) / len(each)

    def summary(self) -> str:
        return summary_text(self)

    def _repr_html_(self) -> Optional[str]:
        return summary_html(self) if hasattr(self, "components_") else None

    def to_json(self) -> str:
        return model_to_json(self)

    @classmethod
    def from_json(cls, text: Union[str, bytes]) -> "PCA":
        options, stored = model_from_json(text)
        model = cls(**options)
        model._options()
        model._replace_attributes(with_derived(stored, model.ddof))
        return model

    def _options(self) -> Options:
        """Checked when fitting, not when constructing, as scikit-learn requires."""
        check_components(self.n_components)
        check_choice("center", self.center, (True, False))
        check_choice("scale", self.scale, (None, "standard", "minmax"))
        check_choice("whiten", self.whiten, (True, False))
        check_choice("solver", self.solver, SOLVERS)
        check_choice("missing", self.missing, ("error", "drop", "impute"))
        if not ((is_whole(self.ddof) or isinstance(self.ddof, float)) and self.ddof >= 0):
            raise ValueError(f"ddof must be a number, 0 or more, not {self.ddof!r}")
        count: Any = self.n_components
        ddof = int(self.ddof) if is_whole(self.ddof) else float(self.ddof)  # not an array library's own type
        return Options(int(count) if is_whole(count) else None, bool(self.center), self.scale, ddof, self.solver)

    def _adopt(self, solution: Solution, names: Optional[list[str]], **counts: int) -> None:
        stored = stored_attributes(solution, self.n_components, bool(self.center))
        stored.update(counts)
        if names:
            stored["feature_names_in_"] = names
        self._replace_attributes(with_derived(stored, self.ddof))

    def _replace_attributes(self, attributes: dict[str, Any]) -> None:
        for name in [name for name in self.__dict__ if name[-1] == "_"]:
            delattr(self, name)
        for name, value in attributes.items():
            setattr(self, name, value)
        self._fitted_with = self.get_params()

    def __getattr__(self, name: str) -> Any:
        """Reached only for an attribute that is not there, so this is where `partial_fit`'s rows get solved."""
        if name[0] != "_" and name[-1] == "_" and name != "feature_names_in_" and "components_" not in self.__dict__:
            moments = self._moments
            if not isinstance(moments, Moments):
                raise NotFittedError("this PCA is not fitted yet; call fit first")
            if name == "n_samples_":
                return moments.n_samples
            try:
                self._adopt(solve_moments(moments, self._options()), moments.names, n_dropped_rows_=moments.dropped)
            except ValueError as error:
                raise NotFittedError(f"the rows so far give no fit: {error}") from None
            return getattr(self, name)
        raise AttributeError(f"'PCA' object has no attribute {name!r}")

    def __getstate__(self) -> dict[str, Any]:
        """The moments of a wide table are its rows. They stay out of a pickle, unless `partial_fit` is under way."""
        state = dict(self.__dict__)
        if isinstance(self._moments, Moments) and self._moments.is_wide() and not self._streaming:
            state["_moments"] = None
        return state

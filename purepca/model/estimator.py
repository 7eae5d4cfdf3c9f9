"""What scikit-learn asks of an estimator, and results in the kind of container that the input came in."""

import sys
from typing import Any, Optional, TypeVar

from ..linalg.checks import check_choice
from ..linalg.primitives import NotFittedAttribute, NotFittedError
from ..moments.names import score_names
from ..moments.rows import plain_array
from ..numerics.attributes import DERIVED
from .state import OPTIONS, Fit

# These choose among scikit-learn's approximations. They are kept for `clone`, and have no effect.
SOLVER_ARGUMENTS = (
    "copy",
    "svd_solver",
    "tol",
    "iterated_power",
    "n_oversamples",
    "power_iteration_normalizer",
    "random_state",
    "batch_size",
)
AnyEstimator = TypeVar("AnyEstimator", bound="Estimator")


def container_of(X: Any) -> Any:
    """An empty array from X's own library, if X is an array or a data frame."""
    if isinstance(X, list):
        return None
    X = X[:0].to_numpy() if hasattr(X, "to_numpy") else plain_array(X)
    return X.__array_namespace__().asarray([]) if hasattr(X, "__array_namespace__") else None


def contained(container: Any, values: list[Any]) -> Any:
    """The values in that kind of container. Names are Python objects, as in scikit-learn; only numpy can hold those."""
    if container is None:
        return values
    library = container.__array_namespace__()
    if values and isinstance(values[0], str):
        return library.asarray(values, dtype=object) if hasattr(library, "object_") else values
    return library.asarray(values)


def like(X: Any, result: list[Any]) -> Any:
    """A list; or, if X is an array or a data frame, an array from X's own library."""
    return contained(container_of(X), result)


def as_plain(value: Any) -> Any:
    """An array as a list, and an array library's number as Python's."""
    value = plain_array(value)
    return value.tolist() if hasattr(value, "tolist") else value


def plain(model: AnyEstimator) -> AnyEstimator:
    """The model with lists for attributes. What a caller did to its arrays, such as to flip a sign, carries over."""
    try:
        model.rank_  # noqa: B018 - solves the rows that partial_fit has gathered
    except NotFittedAttribute as error:
        raise NotFittedError(str(error)) from None
    fit = model._fit
    if fit is None or fit.container is None:
        return model
    twin: Any = object.__new__(type(model))
    for name, value in list(fit.arrays.items()) + list(model.__dict__.items()):
        setattr(twin, name, as_plain(value) if name[-1] == "_" else value)
    twin._fit = fit._replace(container=None, arrays={})
    return twin  # type: ignore[no-any-return]


def attributes_of(model: Any) -> dict[str, Any]:
    """Every fitted attribute by its name, as numbers and lists."""
    model = plain(model)
    return {name: getattr(model, name) for name in list(model._fit.attributes) + list(DERIVED)}


class Estimator:
    n_components_: int
    rank_: int
    n_features_in_: int
    missing: str

    _fit: Optional[Fit] = None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in OPTIONS + SOLVER_ARGUMENTS}

    def set_params(self: AnyEstimator, **params: Any) -> AnyEstimator:
        for name in params:
            check_choice("a parameter's name", name, OPTIONS + SOLVER_ARGUMENTS)
        for name, value in params.items():
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        defaults = type(self)().get_params()
        changed = [
            f"{name}={value!r}" for name, value in self.get_params().items() if repr(value) != repr(defaults[name])
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """The names of the scores' columns: pca0, pca1, ..."""
        if input_features is not None:
            if len(input_features) != self.n_features_in_:
                raise ValueError(f"input_features should have length equal to the {self.n_features_in_} fitted columns")
            names = list(map(str, input_features))
            if names != as_plain(getattr(self, "feature_names_in_", names)):
                raise ValueError("input_features is not equal to feature_names_in_; give those, or None")
        return self._like_fitted(score_names(self.n_components_))

    def set_output(self: AnyEstimator, *, transform: Optional[str] = None) -> AnyEstimator:
        """With transform="pandas", scores come as a data frame that keeps the input's index."""
        check_choice("transform", transform, (None, "default", "pandas"))
        if transform:
            self._sklearn_output_config = {"transform": transform}  # the name that scikit-learn's clone copies
        return self

    def _like_fitted(self, result: list[Any]) -> Any:
        return contained(self._fit and self._fit.container, result)

    def _scores_like(self, X: Any, scores: list[Any]) -> Any:
        host = sys.modules.get("sklearn")
        default = host.get_config()["transform_output"] if host else "default"
        if getattr(self, "_sklearn_output_config", {}).get("transform", default) != "pandas":
            return like(X, scores)
        frame = __import__("pandas").DataFrame  # loaded only here, for a caller who asked for its frames
        return frame(scores, index=X.index if isinstance(X, frame) else None, columns=self.get_feature_names_out())

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_features_in_")

    def __sklearn_tags__(self) -> Any:
        utils = sys.modules["sklearn.utils"]  # only scikit-learn calls this, so it is loaded
        return utils.Tags(
            estimator_type=None,
            target_tags=utils.TargetTags(required=False),
            transformer_tags=utils.TransformerTags(),
            input_tags=utils.InputTags(allow_nan=self.missing != "error"),
        )

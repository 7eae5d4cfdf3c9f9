"""What scikit-learn asks of an estimator, and results in the kind of container that the input came in."""

import sys
from typing import Any, Optional, TypeVar

from ..linalg.checks import check_choice
from ..moments.rows import plain_array
from .storage import OPTIONS

AnyEstimator = TypeVar("AnyEstimator", bound="Estimator")


def like(X: Any, result: list[Any]) -> Any:
    """A list; or, if X is an array or a data frame, an array from X's own library."""
    if hasattr(X, "to_numpy"):
        X = X[:0].to_numpy()
    X = plain_array(X)
    return X.__array_namespace__().asarray(result) if hasattr(X, "__array_namespace__") else result


def plain(model: AnyEstimator) -> AnyEstimator:
    """The model with lists for attributes, whatever it was fitted on."""
    return model


class Estimator:
    n_components_: int
    n_features_in_: int
    missing: str

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in OPTIONS}

    def set_params(self: AnyEstimator, **params: Any) -> AnyEstimator:
        for name in params:
            check_choice("a parameter's name", name, OPTIONS)
        for name, value in params.items():
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        defaults = type(self)().get_params()
        changed = [
            f"{name}={value!r}" for name, value in self.get_params().items() if repr(value) != repr(defaults[name])
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def get_feature_names_out(self, input_features: Any = None) -> list[str]:
        """The names of the scores' columns: pca0, pca1, ..."""
        if input_features is not None and len(input_features) != self.n_features_in_:
            raise ValueError(f"input_features should have length equal to the {self.n_features_in_} fitted columns")
        return [f"pca{i}" for i in range(self.n_components_)]

    def set_output(self: AnyEstimator, *, transform: Optional[str] = None) -> AnyEstimator:
        """With transform="pandas", scores come as a data frame that keeps the input's index."""
        check_choice("transform", transform, (None, "default", "pandas"))
        if transform:
            self._sklearn_output_config = {"transform": transform}  # the name that scikit-learn's clone copies
        return self

    def _scores_like(self, X: Any, scores: list[Any]) -> Any:
        host = sys.modules.get("sklearn")
        default = host.get_config()["transform_output"] if host else "default"
        if getattr(self, "_sklearn_output_config", {}).get("transform", default) != "pandas":
            return like(X, scores)
        frame = __import__("pandas").DataFrame  # loaded only here, for a caller who asked for its frames
        return frame(scores, index=X.index if isinstance(X, frame) else None, columns=self.get_feature_names_out())

    def __sklearn_is_fitted__(self) -> bool:
        return "n_features_in_" in self.__dict__

    def __sklearn_tags__(self) -> Any:
        utils = sys.modules["sklearn.utils"]  # only scikit-learn calls this, so it is loaded
        return utils.Tags(
            estimator_type=None,
            target_tags=utils.TargetTags(required=False),
            transformer_tags=utils.TransformerTags(),
            input_tags=utils.InputTags(allow_nan=self.missing != "error"),
        )

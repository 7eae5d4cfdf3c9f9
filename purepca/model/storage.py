"""Saved models: versioned JSON that holds only numbers and names. docs/saved-models.md describes the format."""

import math
import sys
from typing import Any, Callable, Optional

from ..linalg.primitives import MAX_EXPONENT, PRECISION, hypot
from ..linalg.vectors import identity_error
from ..numerics.filler import Filler
from .estimator import as_plain
from .state import OPTIONS

FORMAT, VERSION = "purepca-model", 2
_COUNTS = ("rank", "n_dropped_rows", "n_imputed_cells", "imputation_rank")
_SIZES = ("residual_deviation", "residual_freedom", "noise_deviation")
_BY_COLUMN = ("mean", "mean_remainder", "scale", "column_deviations")
_BY_COMPONENT = ("standard_deviations", "explained_variance_ratio")
_SINCE_VERSION_2 = ("error_bound", "column_rounding", "relation", "filler")  # each may be null
_ATTRIBUTES = ("n_samples", "ties") + _COUNTS + _SIZES + _BY_COLUMN + _BY_COMPONENT + ("components",) + _SINCE_VERSION_2
_FILLER = ("origin", "mean", "scale", "factors", "relations", "unseen")
_BEYOND_FLOATS = 1 << MAX_EXPONENT
_PRINTS_IN_FULL = getattr(sys, "float_repr_style", None) == "short"  # boards neither print nor read every digit


def _in_hexadecimal(value: Any) -> Any:
    """The value with each float as exact text.

    >>> _in_hexadecimal([-0.75, 2]), _from_hexadecimal(["-0x3p-2", "auto"])
    (['-0x18000000000000p-53', 2], [-0.75, 'auto'])
    """
    if isinstance(value, float):
        fraction, exponent = math.frexp(value)
        return f"{hex(int(math.ldexp(fraction, PRECISION)))}p{exponent - PRECISION}"
    return _each(_in_hexadecimal, value)


def _from_hexadecimal(value: Any) -> Any:
    if isinstance(value, str) and value.lstrip("-").startswith("0x"):
        try:
            digits, exponent = value.split("p")
            return math.ldexp(float(int(digits, 16)), int(exponent))
        except (ValueError, OverflowError):
            return value  # which the checks refuse by its field's name
    return _each(_from_hexadecimal, value)


def _each(convert: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, dict):
        return {name: entry if name == "feature_names_in" else convert(entry) for name, entry in value.items()}
    return list(map(convert, value)) if isinstance(value, list) else value


def options_of(model: Any) -> dict[str, Any]:
    """The options that describe a fit: as they were then, but for the two that act only when it is applied."""
    model.n_features_in_  # noqa: B018 - raises if there is no fit
    return dict(model._fit.options, whiten=model.whiten, missing=model.missing)


def model_to_json(model: Any) -> str:
    """One field a line. Floats are written in full, so they come back bit for bit."""
    import json

    options = {name: as_plain(value) for name, value in options_of(model).items()}
    fields = [("format", FORMAT), ("version", VERSION), ("options", options)]
    fields += [(name, as_plain(getattr(model, name + "_", None))) for name in ("feature_names_in",) + _ATTRIBUTES[:-1]]
    fields.append(("filler", dict(zip(_FILLER, model.filler_)) if hasattr(model, "filler_") else None))
    _check_fields(dict(fields))
    if not _PRINTS_IN_FULL:
        fields = [(name, _in_hexadecimal(value)) for name, value in fields]
    lines = [f' "{name}": {json.dumps(value)}' for name, value in fields]
    del fields
    lines[0], lines[-1] = "{\n" + lines[0], lines[-1] + "\n}\n"
    return ",\n".join(lines)  # a board has room for one copy of the text


def _require(condition: Any, field: str, must: str) -> None:
    if not condition:
        raise ValueError(f"the model is damaged: {field!r} must {must}; fit and save it again")


def _is_list(value: Any, is_entry: Callable[[Any], Any], length: Optional[int] = None) -> bool:
    return isinstance(value, list) and length in (None, len(value)) and all(map(is_entry, value))


def _is_number(x: Any) -> bool:
    return type(x) in (int, float) and abs(x) < _BEYOND_FLOATS


def _check_shapes(saved: dict[str, Any]) -> None:
    for field in ("options", "feature_names_in") + _ATTRIBUTES:
        _require(field in saved, field, "be there")
    for field in "mean", "components":
        _require(isinstance(saved[field], list) and saved[field], field, "be a list that is not empty")
    width, k, filler = len(saved["mean"]), len(saved["components"]), saved["filler"]
    objects = [("options", OPTIONS)] + [("filler", _FILLER)] * (filler is not None)
    for field, names in objects:
        _require(isinstance(saved[field], dict) and set(saved[field]) == set(names), field, "name " + ", ".join(names))

    def is_row(value: Any) -> bool:
        return _is_list(value, _is_number, width)

    def each(fields: tuple[str, ...], holds: Callable[[Any], Any], must: str) -> None:
        for field in fields:
            may_lack = field in _SINCE_VERSION_2 + ("feature_names_in", "n_samples")
            _require((may_lack and saved[field] is None) or holds(saved[field]), field, must)

    each(_COUNTS, lambda x: type(x) is int and x >= 0, "be a count")
    each(_SIZES + ("n_samples", "error_bound"), lambda x: _is_number(x) and x >= 0, "be a number, 0 or more")
    each(_BY_COLUMN + ("column_rounding", "relation"), is_row, f"have {width} finite numbers")
    each(_BY_COMPONENT, lambda x: _is_list(x, _is_number, k), f"have {k} finite numbers")
    each(("components",), lambda x: _is_list(x, is_row), f"have rows of {width} finite numbers")
    each(("ties",), lambda x: _is_list(x, lambda i: type(i) is int and 0 <= i < k), "be indices")
    each(("feature_names_in",), lambda x: _is_list(x, lambda name: type(name) is str, width), f"have {width} names")
    for name in _FILLER if filler else ():
        rows = [filler[name]] if name in _FILLER[:3] else filler[name]
        _require(_is_list(rows, is_row), "filler", f"have rows of {width} finite numbers")


def _check_fields(saved: dict[str, Any]) -> None:
    _check_shapes(saved)
    ddof, wanted = saved["options"]["ddof"], saved["options"]["n_components"]
    n, rank, components, filler = saved["n_samples"], saved["rank"], saved["components"], saved["filler"]
    _require(n is None or (_is_number(ddof) and n > ddof), "n_samples", "exceed ddof")
    _require(min(saved["scale"]) > 0, "scale", "be positive")
    for field in "column_deviations", "column_rounding":
        _require(min(saved[field] or [0]) >= 0, field, "not be negative")
    for field in _BY_COMPONENT:
        _require(saved[field] == sorted(saved[field], reverse=True) and saved[field][-1] >= 0, field, "fall towards 0")
    _require(sum(saved["explained_variance_ratio"]) < 1.001, "explained_variance_ratio", "add up to at most 1")
    _require(rank <= len(saved["mean"]) and not any(saved["standard_deviations"][rank:]), "rank", "fit the rest")
    _require(type(wanted) is not int or wanted == len(components), "components", "number n_components")
    tolerance = 1e-4 + 1e-5 * len(components)  # even if it was fitted on a board
    _require(identity_error(components) < tolerance, "components", "be orthonormal")
    _require((saved["error_bound"] or 0) < 1, "error_bound", "be less than 1")
    if filler:
        lengths = [hypot(*factor) for factor in filler["factors"]]
        _require(min(filler["scale"]) > 0, "filler", "have a positive scale")
        _require(lengths and max(lengths) < 1.001, "filler", "have factors, no longer than 1")


def model_from_json(text: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options and the stored attributes."""
    import json

    if not isinstance(text, (str, bytes)):
        raise TypeError(f"from_json takes the text that to_json gave, not a {type(text).__name__}")
    try:
        saved = _from_hexadecimal(json.loads(text))
    except (ValueError, RuntimeError) as error:
        raise ValueError(f"the model is not valid JSON, so it may be cut short ({error}); save it again") from None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise ValueError("this is not a saved purepca model; make one with to_json() or `purepca fit --save`")
    version = saved.get("version")
    _require(type(version) is int and version >= 1, "version", "be a whole number from 1")
    if saved["version"] > VERSION:
        raise ValueError(f"the model has format version {version}, and this purepca only {VERSION}; upgrade purepca")
    if version == 1:
        saved.update(dict.fromkeys(_SINCE_VERSION_2))
    _check_fields(saved)
    stored = {field + "_": saved[field] for field in _ATTRIBUTES[:-1]}
    if saved["filler"]:
        stored["filler_"] = Filler(*[saved["filler"][name] for name in _FILLER])
    if saved["feature_names_in"]:
        stored["feature_names_in_"] = saved["feature_names_in"]
    return saved["options"], stored

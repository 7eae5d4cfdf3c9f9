"""Saved models: versioned JSON that holds only numbers and names. docs/saved-models.md describes the format."""

import math
import sys
from typing import Any, Callable

from ..linalg.primitives import PRECISION, hypot
from ..linalg.vectors import identity_error
from ..numerics.filler import Filler
from .estimator import as_plain
from .state import OPTIONS

FORMAT, VERSION = "purepca-model", 2
_BY_COLUMN = ("mean", "mean_remainder", "scale", "column_deviations")
_BY_COMPONENT = ("standard_deviations", "explained_variance_ratio")
_SIZES = ("residual_deviation", "residual_freedom", "noise_deviation")
_COUNTS = ("rank", "n_dropped_rows", "n_imputed_cells", "imputation_rank")
_FIELDS = ("n_samples", "ties") + _COUNTS + _SIZES + _BY_COLUMN + _BY_COMPONENT + ("components",)
_OPTIONAL_BY_COLUMN = ("column_rounding", "relation")
_SINCE_VERSION_2 = ("error_bound",) + _OPTIONAL_BY_COLUMN + ("filler",)  # each may be null
_FILLER = ("origin", "mean", "scale", "factors", "relations", "unseen")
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

    fields = [("format", FORMAT), ("version", VERSION)]
    fields.append(("options", {name: as_plain(value) for name, value in options_of(model).items()}))
    fields.append(("feature_names_in", getattr(model, "feature_names_in_", None)))
    fields += [(name, as_plain(getattr(model, name + "_"))) for name in _FIELDS + _SINCE_VERSION_2[:-1]]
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


def _is_number(x: Any) -> bool:
    return type(x) is float and math.isfinite(x) or type(x) is int and abs(x) < 1e38


def _check_numbers(field: str, values: Any, count: int) -> None:
    valid = isinstance(values, list) and len(values) == count and all(map(_is_number, values))
    _require(valid, field, f"have {count} finite numbers")


def _check_fields(saved: dict[str, Any]) -> None:
    for field in ("options", "feature_names_in") + _FIELDS + _SINCE_VERSION_2:
        _require(field in saved, field, "be there")
    options, names, components, n = saved["options"], saved["feature_names_in"], saved["components"], saved["n_samples"]
    _require(isinstance(options, dict) and set(options) == set(OPTIONS), "options", "name " + ", ".join(OPTIONS))
    for field in ("mean", "components"):
        _require(isinstance(saved[field], list) and saved[field], field, "be a list that is not empty")
    width, k = len(saved["mean"]), len(components)
    for field in _BY_COLUMN + _BY_COMPONENT + tuple(name for name in _OPTIONAL_BY_COLUMN if saved[name] is not None):
        _check_numbers(field, saved[field], k if field in _BY_COMPONENT else width)
    for component in components:
        _check_numbers("components", component, width)
    for field in _COUNTS:
        _require(type(saved[field]) is int and saved[field] >= 0, field, "be a count")
    for field in _SIZES:
        _require(_is_number(saved[field]) and saved[field] >= 0, field, "be a number, 0 or more")
    ddof, wanted, ties, bound = options["ddof"], options["n_components"], saved["ties"], saved["error_bound"]
    _require(n is None or _is_number(n) and _is_number(ddof) and n > ddof, "n_samples", "exceed ddof")
    _require(min(saved["scale"]) > 0, "scale", "be positive")
    for field in ("column_deviations", "column_rounding"):
        _require(min(saved[field] or [0]) >= 0, field, "not be negative")
    for field in _BY_COMPONENT:
        _require(saved[field] == sorted(saved[field], reverse=True) and saved[field][-1] >= 0, field, "fall towards 0")
    _require(sum(saved["explained_variance_ratio"]) < 1.001, "explained_variance_ratio", "add up to at most 1")
    _require(saved["rank"] <= width and not any(saved["standard_deviations"][saved["rank"] :]), "rank", "fit the rest")
    _require(type(wanted) is not int or wanted == k, "components", "number n_components")
    _require(isinstance(ties, list) and all(type(i) is int and 0 <= i < k for i in ties), "ties", "be indices")
    named = isinstance(names, list) and len(names) == width and all(isinstance(name, str) for name in names)
    _require(names is None or named, "feature_names_in", f"be null or have {width} names")
    _require(identity_error(components) < 1e-4 + 1e-5 * k, "components", "be orthonormal")  # even if fitted on a board
    _require(bound is None or _is_number(bound) and 0 <= bound < 1, "error_bound", "be null or between 0 and 1")
    if saved["filler"] is not None:
        _check_filler(saved["filler"], width)


def _check_filler(filler: Any, width: int) -> None:
    _require(isinstance(filler, dict) and set(filler) == set(_FILLER), "filler", "name " + ", ".join(_FILLER))
    parts = [filler[name] for name in _FILLER]
    _require(all(isinstance(part, list) for part in parts) and filler["factors"], "filler", "have lists, and a factor")
    for values in sum(parts[3:], parts[:3]):
        _check_numbers("filler", values, width)
    _require(min(filler["scale"]) > 0, "filler", "have a positive scale")
    _require(max(hypot(*factor) for factor in filler["factors"]) < 1.001, "filler", "have factors no longer than 1")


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
    stored = {field + "_": saved[field] for field in _FIELDS + _SINCE_VERSION_2[:-1]}
    if saved["filler"]:
        stored["filler_"] = Filler(*[saved["filler"][name] for name in _FILLER])
    if saved["feature_names_in"]:
        stored["feature_names_in_"] = saved["feature_names_in"]
    return saved["options"], stored

"""What a model remembers of a fit. It is one record, so a new fit takes its place whole or not at all."""

from typing import Any, NamedTuple

OPTIONS = ("n_components", "center", "scale", "whiten", "ddof", "solver", "missing")


class Fit(NamedTuple):
    """`attributes` and `arrays` gain entries as results are asked for. No entry is ever replaced."""

    options: dict[str, Any]  # as they were then; set_params may have changed the model's since
    moments: Any  # what partial_fit adds to, or None
    streaming: bool  # whether partial_fit made it
    attributes: dict[str, Any]  # as numbers and lists
    container: Any  # an empty array from the input's library, or None for lists
    arrays: dict[str, Any]  # the attributes that have been handed out as arrays

"""A lesson on one's own data: from the rows, through a solver's steps, to the scores."""

from .terminal import lesson

__all__ = ["lesson"]

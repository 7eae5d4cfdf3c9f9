"""A lesson on one's own data: from the rows, through a solver's steps, to the scores.

pca_lesson.py and solver_lesson.py say what is taught, in the parts of document.py. terminal.py lays those out as
text, and `purepca.plots` as a page. The other files work out the numbers.
"""

from .terminal import lesson

__all__ = ["lesson"]

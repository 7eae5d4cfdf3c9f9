"""The mathematics of PCA: from moments to a proved spectrum, and from a fit to scores."""

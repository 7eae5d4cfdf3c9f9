"""PCA itself: from moments to a spectrum (`routes`), and from there to the model that callers use (`pca`)."""

"""What callers hold: the `PCA` class, its saved form, its summary and scikit-learn's protocol."""

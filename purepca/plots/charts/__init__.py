"""A file for each figure. drawing.py and theme.py have what they share."""

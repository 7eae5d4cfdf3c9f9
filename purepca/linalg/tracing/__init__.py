"""Watching a solver: `steps`, its options, its records and its tables."""

"""From rows to sums of their products: exactly (`sums`), or in floats where that is proved as good (`filter`)."""

"""From rows to their means and scatter: quickly in floats (`scatter`), or exactly in integers (`sums`)."""

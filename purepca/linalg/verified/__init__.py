"""Eigenvalues with a proof: the test that judges a solver's vectors, their refinement, and the exact arithmetic."""

"""Exact numbers that meet the hypotheses: counterexamples to false steps, and witnesses that hypotheses can be met.

The evaluation shares no arithmetic with the kernel, so each is a check on the other.
"""

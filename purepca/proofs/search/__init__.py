"""The search for proofs. None of it is trusted: it can only ask the kernel to apply its rules.

matching      where a fact's monomial occurs in another monomial
equations     equations as linear combinations of multiples of facts
simplex       exact linear programming
inequalities  inequalities as sums of squares and of products of facts
tactics       what to try, in what order
lemmas        which axioms and lemmas a formula calls for
decision      effort, time limits, and what is left over
"""

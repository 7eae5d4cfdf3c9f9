"""The search for proofs. None of it is trusted: it can only ask the kernel to apply its rules.

decision      one step: which facts matter, and how hard to try
leftover      what is left of a step that fails, as a formula

On normal forms, each resting on those before it:

matching      where a fact's monomial occurs in another monomial
forms         where a known quadratic form does
equations     equations as linear combinations of multiples of facts
squares       which squares a proof may need
simplex       exact linear programming
inequalities  inequalities as sums of squares and of products of facts
knowledge     what has been learnt, and what follows from it by those means
functions     reciprocals, roots, absolute values and powers
tactics       cases, contradiction and the like

On formulas as they are written:

written       the signs that a formula shows
patterns      matching a formula against a pattern
triggers      which of the book's lemmas a formula calls for
inverses      guessing an inverse
lemmas        applying the lemmas
"""

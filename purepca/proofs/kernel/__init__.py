"""The part of the checker that must be right. It imports nothing from the search, the reader or the examples.

signs        relations, as the signs that they allow
terms        formulas and facts as they are written, and substitution
build        variables, sums, inverses and the other things that they are made of
conditions   what must hold for a formula to have a value
calculus     derivatives of formulas
order        what is known of the order of sizes and subscripts
polynomials  their arithmetic, and the clock that limits it
naming       one way to name a sum's subscripts
algebra      a normal form, in index notation, that decides identities at any size
meaning      from a formula to its normal form
rules        the rules of inference, which alone can make a `Known`
theory       hypotheses, citation and induction
"""

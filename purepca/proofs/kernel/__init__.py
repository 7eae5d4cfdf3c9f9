"""The part of the checker that must be right. It imports nothing from the search, the reader or the examples.

terms      formulas and facts, as written
conditions what must hold for a formula to have a value
calculus   derivatives of formulas
order      what is known of the order of sizes and subscripts
algebra    a normal form, in index notation, that decides identities at any size
meaning    from a formula to its normal form
rules      the rules of inference, which alone can make a `Known`
theory     hypotheses, citation and induction
"""

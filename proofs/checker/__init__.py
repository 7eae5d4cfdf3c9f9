"""The checker. Read it in this order: terms, facts, coefficients, algebra, signs, examples, proof."""

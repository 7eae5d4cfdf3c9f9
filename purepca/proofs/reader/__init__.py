"""From Markdown with LaTeX to hypotheses and steps. A file is parsed, never executed.

What a formula means depends on what was declared (xᵢ may be a vector or an entry, and |A| a determinant), so formulas
are built, with their shapes, as they are parsed. In the order of their imports:

LaTeX     tokens, names, dots, operations, symbols, ranges, expressions, relations
English   vocabulary, phrases, properties, descriptions, grammar, declarations, subjects, hypotheses, prose
a file    markdown, citations, displays, document
"""

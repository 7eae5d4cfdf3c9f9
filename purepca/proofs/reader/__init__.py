"""From Markdown with LaTeX to hypotheses and steps. A file is parsed, never executed.

What a formula means depends on what was declared (x_i may be a vector or an entry, and |A| a determinant), so the
parser is a recursive descent that builds formulas, with their shapes, as it goes.

tokens     LaTeX without its typography
names      what each name stands for
formulas   expressions
relations  chains of relations, and the ranges of their subscripts
sentences  Let, Define and Assume
document   Markdown: sentences, displays and theorems
"""

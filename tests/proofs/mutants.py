"""Small faults, put one at a time into a shipped function's own source."""

import ast
import copy
import inspect
import textwrap

FLIPPED = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult}
ORDER_MAY_NOT_MATTER = {"dot", "hypot", "max", "min", "lcm", "zip"}


def _spoil(node):
    """Flip a sign or an operation, swap the indices p and q, or swap two arguments. Says whether one applied."""
    if isinstance(node, (ast.BinOp, ast.AugAssign)) and type(node.op) in FLIPPED:
        node.op = FLIPPED[type(node.op)]()
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        node.op = ast.UAdd()
    elif isinstance(node, ast.Subscript) and getattr(node.slice, "id", "") in ("p", "q"):
        node.slice.id = "q" if node.slice.id == "p" else "p"
    elif (
        isinstance(node, ast.Call)
        and len(node.args) > 1
        and ast.unparse(node.func).split(".")[-1] not in ORDER_MAY_NOT_MATTER
    ):
        node.args[:2] = node.args[1::-1]
    else:
        return False
    return True


def mutants(function):
    """The spoilt expression and the function's new code, for each place outside the conditions of guards."""
    tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    guards = {part for node in ast.walk(tree) if isinstance(node, (ast.If, ast.IfExp)) for part in ast.walk(node.test)}
    found = []
    for at, original in enumerate(ast.walk(tree)):
        if original not in guards and _spoil(copy.deepcopy(original)):
            changed = copy.deepcopy(tree)
            _spoil(list(ast.walk(changed))[at])
            namespace = dict(function.__globals__)
            exec(compile(changed, "<mutant>", "exec"), namespace)
            found.append((ast.unparse(original), namespace[function.__name__].__code__))
    return found

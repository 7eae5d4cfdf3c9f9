"""A board's arithmetic, simulated: the single file, with every float that it makes rounded to 32 bits."""

import ast
import builtins
import math
import struct
from types import ModuleType, SimpleNamespace

from purepca.export.bundle import bundle

_SINGLE = struct.Struct("f")
_BOARD_MATH = "atan atan2 copysign cos floor frexp isfinite isinf isnan ldexp lgamma log log10 sin sqrt"


def single(x):
    if type(x) is not float:
        return x
    try:
        return _SINGLE.unpack(_SINGLE.pack(x))[0]
    except OverflowError:
        return x * math.inf


class _RoundEveryResult(ast.NodeTransformer):
    """Rounding the 53-bit result of +, -, *, / or sqrt to 24 bits gives the correctly rounded 24-bit result."""

    def visit_BinOp(self, node):
        return ast.Call(ast.Name("_single", ast.Load()), [self.generic_visit(node)], [])

    visit_Call = visit_BinOp

    def visit_Constant(self, node):
        return ast.Constant(single(node.value))

    def visit_AugAssign(self, node):
        target = ast.unparse(node.target)
        return [self.generic_visit(node), ast.parse(f"{target} = _single({target})").body[0]]


def _plain_sum(terms, total=0):
    for term in terms:
        total = single(total + term)
    return total


def board_module():
    """The single file as a module that takes itself for MicroPython, with only MicroPython's `math`."""
    board_math = SimpleNamespace(inf=math.inf, nan=math.nan, pi=single(math.pi))
    vars(board_math).update({name: getattr(math, name) for name in _BOARD_MATH.split()})
    stand_ins = {
        "math": board_math,
        "sys": SimpleNamespace(implementation=SimpleNamespace(name="micropython"), modules={}),
    }

    def board_import(name, *rest):
        return stand_ins.get(name) or __import__(name, *rest)

    module = ModuleType("purepca")
    vars(module).update(_single=single, __builtins__={**vars(builtins), "sum": _plain_sum, "__import__": board_import})
    tree = ast.fix_missing_locations(_RoundEveryResult().visit(ast.parse(bundle())))
    exec(compile(tree, "purepca.py", "exec"), vars(module))
    return module

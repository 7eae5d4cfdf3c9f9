"""The model as C99, with no headers and no allocation."""

import re
from string import Template

from ..linalg.shapes import Vector
from .constants import Constants, comment, quoted, wrapped
from .single_precision import in_single_precision

_DECLARATIONS = """\
#define ${P}_COLUMNS $columns
#define ${P}_SCORES $scores

void ${p}_transform(const $real *row, $real *scores);
void ${p}_inverse(const $real *scores, $real *row);
"""
_CHECK_DECLARATION = "int ${p}_check(const $real *row, $real *t2, $real *q);\n"
_FUNCTIONS = """
$constants

static $real ${p}_analysed(const $real *row, int j)
{
    return (row[j] - ${p}_mean[j] - ${p}_remainder[j]) / ${p}_scale[j];
}

static void ${p}_project(const $real *row, $real *t)
{
    for (int i = 0; i < ${P}_SCORES; i++)
        t[i] = 0;
    for (int j = 0; j < ${P}_COLUMNS; j++) {
        $real z = ${p}_analysed(row, j);
        for (int i = 0; i < ${P}_SCORES; i++)
            t[i] += ${p}_components[i][j] * z;
    }
}

// The scores of one row. The two arrays must not overlap.
void ${p}_transform(const $real *row, $real *scores)
{
    ${p}_project(row, scores);$whitening
}

// The row that has these scores and lies in the components' span. The two arrays must not overlap.
void ${p}_inverse(const $real *scores, $real *row)
{
    for (int j = 0; j < ${P}_COLUMNS; j++) {
        $real z = 0;
        for (int i = 0; i < ${P}_SCORES; i++)
            z += ${p}_components[i][j] * $unwhitened;
        row[j] = z * ${p}_scale[j] + ${p}_remainder[j] + ${p}_mean[j];
    }
}
"""
_WHITENING = """
    for (int i = 0; i < ${P}_SCORES; i++)
        scores[i] = ${p}_deviation[i] > 0 ? scores[i] / ${p}_deviation[i] : scores[i] * 0;"""
_CHECK = """
// Stores the row's T^2 and Q. Returns 1 if either is beyond its limit or is NaN, and otherwise 0.
int ${p}_check(const $real *row, $real *t2, $real *q)
{
    $real t[${P}_SCORES], inside = 0, outside = 0;
    ${p}_project(row, t);
    for (int i = 0; i < ${P}_SCORES; i++) {
        if (${p}_deviation[i] > 0)
            inside += (t[i] / ${p}_deviation[i]) * (t[i] / ${p}_deviation[i]);
        else
            t[i] = 0;  // what lies along a null component counts in Q
    }
    for (int j = 0; j < ${P}_COLUMNS; j++) {
        $real residual = ${p}_analysed(row, j);
        for (int i = 0; i < ${P}_SCORES; i++)
            residual -= ${p}_components[i][j] * t[i];
        // Up to floor + slope * sqrt(T^2), a residual is only rounding.
        $real excess = (residual < 0 ? -residual : residual) - ${p}_floor[j];
        $real reach = ${p}_slope[j] > 0 ? excess / ${p}_slope[j] : 0;
        if (!(excess <= 0 || (reach > 0 && reach * reach <= inside)))
            outside += residual * residual;
    }
    *t2 = inside;
    *q = outside;$span
    return !(inside <= ${p}_t2_limit && outside <= ${p}_q_limit);
}
"""
_SPAN = """
    // Also 1 if a constant column has moved, or a relation among the others is broken, by more than rounding.
    $real broken = 0, slack = 0;
    for (int j = 0; j < ${P}_COLUMNS; j++) {
        $real z = ${p}_analysed(row, j), size = z < 0 ? -z : z, u = ${p}_relation[j];
        if (${p}_give[j] <= 0 && size > ${p}_stay[j])
            return 1;
        broken += u * z;
        slack += (u < 0 ? -u : u) * ${p}_stay[j] + ${p}_give[j] * size;
    }
    if (broken > slack || -broken > slack)
        return 1;"""


def _definitions(constants: Constants, float32: bool, prefix: str) -> str:
    def literal(x: float) -> str:
        return f"{x:.8e}f" if float32 else repr(float(x))

    def listed(numbers: Vector, indent: int) -> str:
        return wrapped((literal(x) + "," for x in numbers), indent)

    start = f"static const {'float' if float32 else 'double'} {prefix}_"
    unused = () if constants.whiten or constants.limits else ("deviation",)  # a compiler would warn of it
    parts = [f"{start}{name} = {literal(x)};" for name, x in constants.limits.items()]
    for name, numbers in constants.vectors.items():
        if name not in unused:
            parts.append(f"{start}{name}[{len(numbers)}] = {{\n{listed(numbers, 4)}\n}};")
    rows = "".join(f"    {{\n{listed(component, 8)}\n    }},\n" for component in constants.components)
    return "\n".join(
        [*parts, f"{start}components[{len(constants.components)}][{len(constants.names)}] = {{\n{rows}}};"]
    )


def to_c(constants: Constants, float32: bool, prefix: str) -> str:
    if not (isinstance(prefix, str) and re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", prefix)):
        raise ValueError(f"the prefix must be a letter and then letters, digits or _, such as pump2, not {prefix!r}")
    if float32:
        constants = in_single_precision(constants)
    code = _DECLARATIONS + _CHECK_DECLARATION + _FUNCTIONS + _CHECK if constants.limits else _DECLARATIONS + _FUNCTIONS
    code = code.replace("$span", _SPAN if "give" in constants.vectors else "")
    code = code.replace("$whitening", _WHITENING if constants.whiten else "")
    code = code.replace("$unwhitened", "(scores[i] * ${p}_deviation[i])" if constants.whiten else "scores[i]")
    code = Template(code).substitute(
        p=prefix,
        P=prefix.upper(),
        real="float" if float32 else "double",
        columns=len(constants.names),
        scores=len(constants.components),
        constants=_definitions(constants, float32, prefix),
    )
    names = "".join(f"//   row[{j}]  {quoted(name)}\n" for j, name in enumerate(constants.names))
    return f"{comment(constants.preamble, '//')}\n{names}\n{code}"

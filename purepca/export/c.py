"""The model as C99, with no headers and no allocation."""

import re

from .constants import Constants
from .programs import Language, program, quoted
from .single_precision import in_single_precision

_C = """\
$preamble
$names

#define ${P}_COLUMNS $columns
#define ${P}_SCORES $scores
#define ${P}_WHITEN $whiten

void ${p}_transform(const $real *row, $real *scores);
void ${p}_inverse(const $real *scores, $real *row);
@if check
int ${p}_check(const $real *row, $real *t2, $real *q);
@end check

$constants
static const $real ${p}_components[$scores][$columns] = {
$components
};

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
    ${p}_project(row, scores);
    for (int i = 0; ${P}_WHITEN && i < ${P}_SCORES; i++)
        scores[i] = ${p}_deviation[i] > 0 ? scores[i] / ${p}_deviation[i] : scores[i] * 0;
}

// The row that has these scores and lies in the components' span. The two arrays must not overlap.
void ${p}_inverse(const $real *scores, $real *row)
{
    for (int j = 0; j < ${P}_COLUMNS; j++) {
        $real z = 0;
        for (int i = 0; i < ${P}_SCORES; i++)
            z += ${p}_components[i][j] * (${P}_WHITEN ? scores[i] * ${p}_deviation[i] : scores[i]);
        row[j] = z * ${p}_scale[j] + ${p}_remainder[j] + ${p}_mean[j];
    }
}
@if check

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
    *q = outside;
@if span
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
        return 1;
@end span
    return !(inside <= ${p}_t2_limit && outside <= ${p}_q_limit);
}
@end check
"""


def to_c(constants: Constants, float32: bool, prefix: str) -> str:
    if not (isinstance(prefix, str) and re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", prefix)):
        raise ValueError(f"the prefix must be a letter and then letters, digits or _, such as pump2, not {prefix!r}")
    real, literal = ("float", "{:.8e}f") if float32 else ("double", "{!r}")
    language = Language(
        _C,
        comment="//",
        text=quoted,
        column="//   row[{j}]  {name}",
        number=literal + ",",
        scalar="static const {real} {p}_{name} = " + literal + ";",
        array="static const {real} {p}_{name}[{size}] = {{\n{items}\n}};",
        row="    {{\n{items}\n    }},",
    )
    constants = in_single_precision(constants) if float32 else constants
    return program(language, constants, p=prefix, P=prefix.upper(), real=real)

"""The model as an ES module."""

from .programs import Language, quoted

_MODULE = """\
$preamble
// This is an ES module: give the file the suffix .mjs, or load it from a script of type module.

export const COLUMNS = [
$names
];
const WHITEN = $whiten;
$constants
const COMPONENTS = [
$components
];

const dot = (a, b) => a.reduce((sum, entry, i) => sum + entry * b[i], 0);
const project = (z) => COMPONENTS.map((component) => dot(component, z));
const combine = (t) => MEAN.map((_, j) => t.reduce((sum, score, i) => sum + COMPONENTS[i][j] * score, 0));
const whitened = (t) => t.map((score, i) => (DEVIATION[i] ? score / DEVIATION[i] : score - score));

function numbers(values, count, what) {
    if (values.length !== count) throw new RangeError(`$${what} needs $${count} values, not $${values.length}`);
    return Array.from(values, (x, j) => {
        // Arithmetic would take null and "" for 0.
        if (typeof x !== "number") throw new TypeError(`value $${j} of $${what} is not a number`);
        return x;
    });
}

function analysed(row) {
    return numbers(row, MEAN.length, "a row").map((x, j) => (x - MEAN[j] - REMAINDER[j]) / SCALE[j]);
}

/** The scores of one row: an array of numbers in the order of COLUMNS. */
export function transform(row) {
    const t = project(analysed(row));
    return WHITEN ? whitened(t) : t;
}

/** The row that has these scores and lies in the components' span. */
export function inverse(scores) {
    const t = numbers(scores, COMPONENTS.length, "a row of scores").map((x, i) => (WHITEN ? x * DEVIATION[i] : x));
    return combine(t).map((z, j) => z * SCALE[j] + REMAINDER[j] + MEAN[j]);
}
@if check

/** The row's [t2, q, alarm], which are also the result's properties. NaN raises the alarm. */
export function check(row) {
    const z = analysed(row);
    const t = project(z).map((score, i) => (DEVIATION[i] ? score : 0)); // what lies along a null component counts in Q
    const inside = whitened(t);
    const t2 = dot(inside, inside);
    const isRounding = (residual, j) => Math.abs(residual) <= FLOOR[j] + SLOPE[j] * Math.sqrt(t2);
    const outside = combine(t).map((x, j) => z[j] - x).filter((residual, j) => !isRounding(residual, j));
    const q = dot(outside, outside);
    let alarm = !(t2 <= T2_LIMIT && q <= Q_LIMIT);
@if span
    // Also if a constant column has moved, or a relation among the others is broken, by more than rounding.
    const slack = dot(RELATION.map(Math.abs), STAY) + dot(GIVE, z.map(Math.abs));
    if (Math.abs(dot(RELATION, z)) > slack || z.some((x, j) => !GIVE[j] && Math.abs(x) > STAY[j])) alarm = true;
@end span
    return Object.assign([t2, q, alarm], { t2, q, alarm });
}
@end check
"""
JAVASCRIPT = Language(
    _MODULE,
    comment="//",
    text=quoted,
    column="    {name},",
    number="{!r},",
    scalar="export const {NAME} = {!r};",
    array="const {NAME} = [\n{items}\n];",
    row="    [\n{items}\n    ],",
)

"""A trace's rates, and its table."""

import math
import re
from decimal import Decimal, localcontext
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest

from purepca.linalg import steps
from purepca.linalg.tracing.display import number_text
from purepca.linalg.tracing.rates import with_rates
from tests.matrices import families, with_values

MATRIX = with_values([8.0, 4.0, 1.0, 0.5])


def rates(trace, component=0):
    return [row[1:] for row in with_rates(trace) if getattr(row[0], "component", 0) == component]


@pytest.mark.parametrize(
    ("values", "options", "component", "rate"),
    [
        ([8, 4, 1, 0.5], {}, 0, 1 / 2),
        ([8, 4, 1, 0.5], {"plain": True}, 1, 1 / 4),
        ([8, 4, 1, 0.5], {"shift": 1}, 0, 3 / 7),
        ([8, 8, 4, 0.5], {}, 0, 1 / 2),
        ([3, 1, -12], {"plain": True}, 0, 1 / 4),
        ([3, -4], {}, 0, (5 - 4) / (5 + 3)),  # the safeguard's shift is -‖A‖ = -5
    ],
)
def test_power_iteration_gains_what_is_predicted(values, options, component, rate):
    measured, predicted = rates(steps(with_values(values), "power", **options), component)[11]
    assert abs(predicted - rate) <= 1e-13 and abs(measured - rate) <= 1e-4


def test_squaring_squares_the_rate():
    found = {step.stride: row for step, *row in with_rates(steps(with_values([1, 0.99, 0.1]), "power", 1))}
    assert abs(np.array(found[16]) - 0.99**16).max() <= 1e-4


def test_the_rates_of_the_other_methods():
    worst_start = [1, 1e-4, 1e-4 / 3]  # both errors weigh the same in the gradient
    measured, predicted = rates(steps(np.diag([4, 3, 1]), "rayleigh", 1, plain=True, start=worst_start))[8]
    assert abs(predicted - 0.5) <= 1e-13 and abs(measured - 0.5) <= 1e-6

    with localcontext() as context:
        context.prec = 200
        measured, predicted = rates(steps([[4, 0], [0, 1]], "rqi", 1, start=[2, 1], arithmetic=Decimal))[4]
    assert abs(measured * 2**54 - 1) <= 1e-12 and abs(predicted * 2**54 - 1) <= 1e-12

    climb = with_rates(steps(with_values([1.0, 0.9999, 0.9, -3.0]), "rayleigh", 1))
    measured, predicted = [row for step, *row in climb if step.phase == "inverse" and step.residual > 1e-10][-1]
    assert abs(measured / predicted - 1) <= 1e-3

    assert all(a <= b == math.sqrt(5 / 6) for a, b in rates(steps(MATRIX, pivot="largest", plain=True)))

    spread = np.diag([1.25, *np.cos(np.linspace(0, np.pi, 200))])  # Chebyshev's points; 1.25 = (2 + 1/2) / 2
    measured, predicted = rates(steps(spread, "lanczos", 1, plain=True, start=[1] * 201, max_steps=20))[-1]
    assert abs(predicted - 0.5) <= 1e-12 and abs(measured - 0.5) <= 0.01


def test_the_table():
    trace = steps([[4, 1], [1, 3]], "power", plain=True, start=[1, 0], max_steps=2, arithmetic=Fraction)
    assert str(trace).splitlines() == [
        "step  phase     value   vector  residual  measured rate  predicted rate",
        "   0  start         4     1, 0         1",
        "   1  power     75/17   1, 1/4     0.647         0.6471          0.5158",
        "   2  power  1541/338  1, 7/17     0.358         0.5533          0.5158",
        "Not converged after 2 steps.",
    ]


def test_latex_and_html_hold_the_same_rows():
    trace = steps(np.array(MATRIX) * 1e-7, "power", 1, shift=1e-8)
    count = len(list(trace.records()))
    latex = trace.latex().splitlines()
    assert latex[0] == r"\begin{tabular}{rrrrrrrr}" and latex[-2:] == [r"\end{tabular}", "% Converged."]
    assert [line.count("&") for line in latex if line.endswith(r"\\")] == [7] * (count + 1)
    assert r"$1 \times 10^{-8}$" in latex[3] and trace.latex().isascii() and not re.search(r"\de", trace.latex())
    page = ElementTree.fromstring(f"<div>{trace._repr_html_()}</div>")
    assert [row[0].text for row in page.find("table/tbody")] == [str(number) for number in range(count)]


def test_a_notebook_gets_both_ends_of_a_long_run():
    page = ElementTree.fromstring(f"<div>{steps([[0, 1], [1, 0]], 'power', plain=True)._repr_html_()}</div>")
    numbers = [row[0].text for row in page.find("table/tbody")]
    assert numbers[0] == "0" and numbers[-1] == "1000" and len(numbers) == 61 and "941 rows" in page.find("p").text


@pytest.mark.parametrize("solver", ["jacobi", "power", "rayleigh", "rqi", "lanczos"])
@pytest.mark.parametrize("options", [{}, {"plain": True, "max_steps": 8}, {"plain": True, "max_steps": 8, "tol": 0}])
def test_any_run_can_be_shown(solver, options):
    for name, matrix in {**families(3), "single": [[2]]}.items():
        assert not re.search("nan|inf", str(steps(matrix, solver, **options))), name


def test_a_run_that_fails_shows_its_steps_and_why():
    lines = str(steps(MATRIX, "power", max_steps=2)).splitlines()
    assert len(lines) == 5 and "did not converge in 2 steps" in lines[-1]


def test_numbers_beyond_floats():
    assert number_text(Fraction(2, 3 * 10**5000), 3) == "6.67e-5001"
    assert number_text(Decimal("-1.23456e400"), 3) == "-1.23e+400"

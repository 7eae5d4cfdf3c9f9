"""`purepca eig`. The matrix 4 1; 1 3 has the eigenvalues (7 ± √5) / 2."""

import io
import json
import math
import shlex
from decimal import Decimal
from pathlib import Path

import mpmath
import pytest

from purepca.cli import main

VALUES = [(7 + math.sqrt(5)) / 2, (7 - math.sqrt(5)) / 2]


@pytest.fixture
def eig(capsys):
    def run(line, status=0):
        assert main(["eig", *shlex.split(line)]) == status, capsys.readouterr().err
        out, err = capsys.readouterr()
        return err if status else json.loads(out) if "--json" in line else out

    return run


def test_the_pairs_as_text(eig):
    assert eig('"4 1; 1 3"').splitlines() == [
        "      eigenvalue  eigenvector",
        "1  4.61803398875     0.850651  0.525731",
        "2  2.38196601125    -0.525731  0.850651",
        "Each eigenvalue is proved to 12 digits.",
    ]


@pytest.mark.parametrize("matrix", ["4 1; 1 3", "4,1;1,3;", "[[4, 1], [1, 3]]", "[8/2 1e0; 1. +3]", "4 1\n1 3"])
def test_ways_to_write_a_literal(eig, matrix):
    assert eig(f'"{matrix}" --json')["values"] == pytest.approx(VALUES, rel=3e-16, abs=0)


@pytest.mark.parametrize(
    "text", ["4,1\n1,3\n", ",a,b\na,4,1\nb,1,3\n", "4\n1 3\n", "8/2 1\n1 9/3\n", "4,0;1,0\n1,0;3,0\n"]
)
@pytest.mark.parametrize("name", ["m.txt", "-"])
def test_ways_to_write_a_file(eig, monkeypatch, name, text):
    Path("m.txt").write_text(text)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    result = eig(f"{name} -k 1 --solver power --json")
    assert result["values"] == pytest.approx(VALUES[:1], rel=3e-16, abs=0) and len(result["vectors"]) == 1


def test_negative_numbers_are_not_options(eig):
    result = eig("-4,5;5,-4 --steps --solver power --plain --shift -9/1 --start -1,0 -k 1 --json")
    assert result["values"] == pytest.approx([1], rel=1e-15, abs=0) and result["steps"][1]["shift"] == -9


def test_digits_are_those_of_the_entries_as_written(eig):
    assert eig('"0.1 0.3; 0.3 0.9" --json')["values"] == [1, 0]
    literal = ";".join(" ".join(f"1/{i + j + 1}" for j in range(14)) for i in range(14))
    with mpmath.workdps(100):
        least = mpmath.eigsy(mpmath.hilbert(14), eigvals_only=True)[0]
        assert abs(mpmath.mpf(eig(f'"{literal}" --digits 40 --json')["values"][-1]) / least - 1) < 1e-40
    assert mpmath.nstr(least, 40) in eig(f'"{literal}" --digits 40') and mpmath.nstr(least, 12) in eig(f'"{literal}"')


def test_a_large_matrix_is_solved_in_floats_and_says_so(eig):
    Path("m.csv").write_text("\n".join(",".join(str((i == j) + 1) for j in range(101)) for i in range(101)))
    lines = eig("m.csv -k 1").splitlines()
    assert lines[1].split()[:3] == ["1", "102", "0.099504"] and lines[2].startswith("In floats")


def test_steps(eig):
    out = eig('"4 1; 1 3" --steps --solver power --plain --start "1 0" --max-steps 2 --arithmetic fraction')
    assert "measured rate  predicted rate" in out and "1, 7/17" in out and "Not converged after 2 steps." in out
    assert eig('"4 1; 1 3" --steps --latex').startswith(r"\begin{tabular}")
    assert eig('"4 1; 1 3" --latex --plain') == eig('"4 1; 1 3" --steps --latex --plain')
    result = eig('"4 1; 1 3" --steps --pivot largest --digits 40 --json')
    assert result["converged"] and result["steps"][0]["phase"] == "largest"
    assert abs(Decimal(result["values"][0]) - Decimal("4.618033988749894848204586834365638117720")) < 1e-38


def test_a_run_with_its_safeguards_fails_loudly(eig):
    message = eig('"4 1; 1 3" --steps --solver power --max-steps 2', 1)
    assert "did not converge in 2 steps" in message and "--max-steps, or pass --plain" in message


def test_a_failed_run_says_so_without_its_steps(eig):
    text = eig('"0 1; 1 0" --solver power --plain --start "1 0" --max-steps 10 --html page.html')
    assert text.startswith("Not converged after 10 steps.")


def test_html(eig):
    eig('"4 1; 1 3" --solver power --plain --html page.html')
    assert "<html" in Path("page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('"4 1; 2 3"', "row 2, column 1 is 2, but row 1, column 2 is 1"),
        ('"4 1; 1"', "row 2 needs 2 numbers"),
        ('"4 x; x 3"', "'x' is not a number"),
        ('"1/0"', "'1/0' is not a number"),
        ('"nan 1; 1 3"', "row 1, column 1: the value is missing"),
        ('"1e999999999"', "limit"),
        ("absent.csv", "absent.csv: No such file"),
        ("iris.csv", "iris.csv"),
        ("1 -k 2", "-k must be a whole number from 1 to 1"),
        ("1 --digits 0", "--digits must be"),
        ("1 --shift 0", "--shift is for tracing a solver: add --steps"),
        ("1 --solver rqi", "add --steps"),
        ("1 --steps --start 1", "--start does not apply to --solver jacobi"),
        ("1 --steps --max-steps 0", "--max-steps must be"),
        ("1 --steps --arithmetic fraction", "use --arithmetic decimal"),
        ("1 --steps --arithmetic float32 --digits 5", "--digits does not apply"),
        ("1 --steps --latex --json", "choose one"),
    ],
)
def test_refusals(eig, line, message):
    assert message in eig(line, 2)

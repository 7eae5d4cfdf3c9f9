import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from proofs.claims import Claim
from proofs.command import main
from purepca.linalg import jacobi
from tests.proofs.verdicts import CLAIMS, verdict


@pytest.fixture
def checked_once(monkeypatch):
    verdicts = {name: verdict(name) for name in CLAIMS}
    monkeypatch.setattr(Claim, "check", lambda claim: verdicts[claim.name])


def run(*arguments, **environment):
    command = [sys.executable, *arguments]
    folder = Path(__file__).parents[2]
    return subprocess.run(command, cwd=folder, env={**os.environ, **environment}, capture_output=True, encoding="utf-8")


def test_the_list_gives_each_scope_and_verdict(checked_once, capsys):
    assert main([]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert all(f"{name} {verdict(name).scope} holds" in lines for name in CLAIMS)


def test_every_claim_can_be_shown(checked_once, capsys):
    assert main(list(CLAIMS)) == 0
    assert capsys.readouterr().out.count("\nHolds.\n") == len(CLAIMS)


def test_json(checked_once, capsys):
    assert main(["--json"]) == 0
    records = {record["name"]: record for record in json.loads(capsys.readouterr().out)}
    assert list(records) == list(CLAIMS)
    for record in records.values():
        assert list(record) == ["name", "statement", "scope", "assumes", "code", "holds"]
        assert record["holds"] is True
        assert record["statement"].endswith(".")
    assert records["ky_fan"]["scope"] == "any size"
    assert "spectral theorem" in records["ky_fan"]["assumes"][0]
    assert "WᵀW = I (the directions are orthonormal)" in records["ky_fan"]["assumes"]
    assert records["jacobi_angle_code"]["code"] == ["purepca.linalg.jacobi.tangent"]


def test_a_failure_exits_1_and_says_where(monkeypatch, capsys):
    monkeypatch.setattr(jacobi.tangent, "__code__", (lambda a_pp, a_qq, a_pq: a_pq).__code__)
    assert main(["jacobi_angle_code", "cosine_rule"]) == 1
    shown = capsys.readouterr().out
    assert "FAILS: step 1 is not proved" in shown
    assert "it is false for" in shown
    assert main(["cosine_rule", "--json", "jacobi_angle_code"]) == 1
    assert [record["holds"] for record in json.loads(capsys.readouterr().out)] == [True, False]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["ky_fun"], "did you mean ky_fan?"), (["zzz"], "lists them all"), (["--jason"], "unrecognized arguments")],
)
def test_bad_usage_exits_2(arguments, message, capsys):
    assert main(arguments) == 2
    out, error = capsys.readouterr()
    assert out == ""
    assert message in error


def test_as_a_program_on_a_legacy_code_page():
    done = run("-m", "proofs", "distance_from_line", PYTHONIOENCODING="cp1252")
    assert (done.returncode, done.stderr) == (0, "")
    assert "(2)  = xᵀx − (uᵀx)²" in done.stdout


def test_without_sympy_it_says_what_to_install():
    done = run("-S", "-m", "proofs", PYTHONPATH="")
    assert done.returncode == 2
    assert done.stderr.count("\n") == 1
    assert "[proofs]" in done.stderr

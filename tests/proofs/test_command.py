import json

import pytest

from purepca.cli import main
from purepca.proofs import book, report

LET = "Let $a, b \\in \\mathbb{R}$. Assume $a \\le b$.\n\n"


@pytest.fixture
def prove(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(text, *arguments):
        (tmp_path / "notes.md").write_bytes(text if isinstance(text, bytes) else text.encode("utf-8-sig"))
        return main(["prove", *arguments]), *capsys.readouterr()

    return run


def test_json_has_one_object_a_step(prove):
    status, out, _ = prove(LET + "$$ a \\le b \\le b + 1 $$\n$$ a < b $$\n$$ b / a = b / a $$", "notes.md", "--json")
    steps = json.loads(out)
    assert status == 1
    assert [(step["line"], step["verdict"]) for step in steps] == [
        (3, "proved"),
        (3, "proved"),
        (4, "false"),
        (5, "undecided"),
    ]
    assert steps[2]["counterexample"]["a"] == steps[2]["counterexample"]["b"]


def test_hypotheses_are_shown_as_they_were_read(prove):
    status, out, _ = prove(LET + "$$ a - b \\le 0 $$", "notes.md")
    assert status == 0 and out.splitlines()[0].split() == ["notes.md:1:", "assumed", "a", "≤", "b"]


def test_what_is_not_read_is_shown(prove):
    status, out, _ = prove(LET + "Assume $a > 0$ or $b > 0$. $$ b > 0 $$", "notes.md")
    assert status == 1 and "notes.md:3: not read   'or b>0'" in out and "1 undecided" in out


@pytest.mark.parametrize(
    "text, arguments, complaint",
    [
        (LET + "$$ a = c $$", "notes.md", "notes.md, line 3: c is not declared"),
        (LET, "notes.md", "no step"),
        (b"\xff\xfe", "notes.md", "not UTF-8"),
        ("a" * 1_000_001, "notes.md", "at most"),
        ("", "other.md", "other.md"),
        ("", "kyfan", "ky_fan"),
        ("", "notes.md ky_fan", "not both"),
        ("", "notes.md --seconds 0", "positive"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input(prove, text, arguments, complaint):
    status, _, error = prove(text, *arguments.split())
    assert status == 2 and complaint in error


@pytest.mark.parametrize("name", report.names())
def test_every_claim_holds(name):
    result = report.result(name)
    assert result.holds and result.scope != "some sizes"


def test_a_claim_that_fails_fails_the_command(prove, monkeypatch):
    wrong = book.Entry(book.FOLDER, 1, "## Theorem `wrong`\n\nNo.\n\n" + LET + "$$ a < b $$")
    monkeypatch.setitem(book.entries(), "wrong", wrong)
    status, out, _ = prove("", "wrong", "bessel", "--json")
    assert status == 1 and [each["holds"] for each in json.loads(out)] == [False, True]

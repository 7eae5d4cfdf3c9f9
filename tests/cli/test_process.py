"""What only a real process shows: pipes, signals, terminals, locales and imports."""

import os
import pty
import re
import select
import signal
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import pytest

from tests.hosts import find

BARE = [sys.executable, "-S", "-m", "purepca"]  # -S: no installed package can be imported
ROWS = b"1.5,2,7\n3,1.25,4\n0,9,2.5\n2,2,2\n" * 10_000


def run(line, **options):
    return subprocess.run(BARE + line.split(), **{"stdout": PIPE, "stderr": PIPE, "timeout": 60, **options})


def test_standard_input_gives_what_the_file_gives():
    Path("rows.csv").write_bytes(ROWS)
    assert run("fit - --scores -", input=ROWS).stdout == run("fit rows.csv --scores -", check=True).stdout
    assert b"40,000 rows" in run("fit -", input=ROWS).stdout


def test_pypy_prints_the_same_summary():
    line = "fit usarrests.csv --scale standard -k 2 --outliers"
    printed = subprocess.check_output([find("pypy3"), "-m", "purepca", *line.split()]), run(line).stdout
    theirs, ours = (re.sub(rb"at most \S+e-1\d", b"", text) for text in printed)  # each proves its own bound
    assert theirs == ours


def test_redirection_cannot_overwrite_the_input():
    before = Path("iris.csv").read_bytes()
    with open("iris.csv") as source, open("iris.csv", "a") as sink:
        assert run("fit - --scores iris.csv", stdin=source).returncode == 2
        assert run("fit iris.csv --scores -", stdout=sink).returncode == 2
    assert Path("iris.csv").read_bytes() == before


def test_a_closed_pipe_is_quiet_and_the_files_are_still_written():
    reading, writing = os.pipe()
    os.close(reading)
    result = run("fit iris.csv --save m.json", stdout=writing)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, b"") and os.path.exists("m.json")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_leaves_nothing_behind(stop):
    before = set(os.listdir())
    with subprocess.Popen(
        [*BARE, "fit", "-", "--save", "m.json"],
        stdin=PIPE,
        stderr=PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it as ignored
    ) as process:
        process.stdin.write(ROWS)  # more than a pipe holds, so this returns once the command is reading
        process.stdin.flush()
        process.send_signal(stop)
        assert process.wait(60) == 128 + stop and b"Traceback" not in process.stderr.read()
    assert set(os.listdir()) == before


def test_progress_shows_on_a_terminal():
    screen, terminal = pty.openpty()
    with subprocess.Popen([*BARE, "fit", "-"], stdin=PIPE, stdout=PIPE, stderr=terminal) as process:
        for _ in range(200):
            process.stdin.write(ROWS)
            if select.select([screen], [], [], 0.1)[0]:
                break
        out = process.communicate()[0]
    os.close(terminal)
    shown = os.read(screen, 10_000)
    os.close(screen)
    assert shown.startswith(b"\rFitting: ") and b"Fitting" not in out


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
def test_a_terminal_without_the_bars(encoding):
    Path("x.csv").write_text("名,a,长\né,1,2\n字,2,1\nz,4,4\n", "utf-8")
    environment = {**os.environ, "PYTHONIOENCODING": encoding}
    summary = run("fit x.csv", env=environment, check=True).stdout.decode(encoding)
    assert ("####" in summary or "████" in summary) and "\\u25" not in summary
    assert "字" in run("fit x.csv --scores -", env=environment).stdout.decode("utf-8")


@pytest.mark.parametrize(
    "line, extra",
    [("fit iris.csv --report r.html", "[plot]"), ("explain iris.csv --html r.html", "[plot]")],
)
def test_a_missing_extra_is_named(line, extra):
    result = run(line, text=True)
    assert result.returncode == 2 and extra in result.stderr and not os.path.exists("r.html")


def test_a_plain_fit_imports_nothing_that_it_does_not_need():
    code = "import sys, purepca.cli; purepca.cli.main(['fit', 'wine.csv']); print(*sys.modules, file=sys.stderr)"
    loaded = subprocess.run([sys.executable, "-S", "-c", code], capture_output=True, text=True).stderr.split()
    assert "purepca.tables" in loaded
    assert not {"json", "tempfile", "fractions", "purepca.analysis", "purepca.certificates"} & set(loaded)

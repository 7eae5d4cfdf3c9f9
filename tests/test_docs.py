"""The manual's examples run: pycon blocks as doctests, python blocks as programs, console blocks in a shell."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.datasets import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def run_console(block):
    python = shlex.quote(sys.executable)
    for command, expected in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        script = f'python() {{ {python} "$@"; }}; purepca() {{ python -m purepca "$@"; }}; {{ {command}\n}} 2>&1'
        done = subprocess.run(script, shell=True, env=ENVIRONMENT, capture_output=True, encoding="utf-8")
        assert doctest.OutputChecker().check_output(expected, done.stdout, LOOSELY), f"{command}\n{done.stdout}"
        assert done.returncode == 0 or re.search(r"error|refused|fail", expected, re.IGNORECASE), done.stdout


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs/data", tmp_path / "docs/data")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for language, block in blocks(page):
        if language == "pycon":
            examples = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            assert not doctest.DocTestRunner(optionflags=LOOSELY).run(examples, clear_globs=False).failed
            names = examples.globs
        elif language == "python" and '__name__ == "__main__"' in block:  # it starts processes, which import it
            (tmp_path / "example.py").write_text(block, encoding="utf-8")
            subprocess.run([sys.executable, "example.py"], env=ENVIRONMENT, check=True, timeout=300)
        elif language == "python":
            exec(block, names)
        elif language == "console":
            run_console(block)


def anchors(page):
    text = page.read_text(encoding="utf-8")
    headings = [re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", text)]
    return headings + re.findall(r'<a (?:id|name)="([^"]+)"', text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`]*`|\$\$.*?\$\$", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"

"""The steps in corpus/, each as a derivation of its own."""

from pathlib import Path

NAMES = sorted(file.stem for file in (Path(__file__).parent / "corpus").glob("*.txt"))


def steps(name):
    """(whether it is true, its LaTeX, the whole file)"""
    for paragraph in (Path(__file__).parent / "corpus" / f"{name}.txt").read_text("utf-8").split("\n\n")[1:]:
        declarations, *lines = paragraph.strip().split("\n")
        for line in lines:
            display = line[2:] if "$$" in line else f"$$ {line[2:]} $$"
            yield line[0] == "+", line[2:], f"{declarations}\n\n{display}\n"


def outcome(verdicts):
    found = {each.verdict for each in verdicts}
    return "false" if "false" in found else "proved" if found == {"proved"} else "undecided"

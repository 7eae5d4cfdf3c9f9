"""The steps in corpus/, each as a derivation of its own."""

from pathlib import Path


def steps(name):
    """(whether it is true, its LaTeX, the whole file)"""
    for paragraph in (Path(__file__).parent / "corpus" / f"{name}.txt").read_text("utf-8").split("\n\n")[1:]:
        declarations, *lines = paragraph.strip().split("\n")
        yield from ((line[0] == "+", line[2:], f"{declarations}\n\n$$ {line[2:]} $$\n") for line in lines)


def outcome(verdicts):
    found = {each.verdict for each in verdicts}
    return "false" if "false" in found else "proved" if found == {"proved"} else "undecided"

"""What the single file holds."""

import builtins
import functools
from collections import Counter

import pytest

from purepca.export.bundle import EXTRAS, HOMES, SHORTCUTS, _definition, bundle, definitions
from purepca.export.portable import portable
from tests.datasets import correlated
from tests.oracle import correct_digits, reference

made = functools.cache(bundle)


def namespace(*only):
    names = {"__name__": "one_file"}
    exec(made(only or None), names)
    return names


def test_the_first_line_names_the_licence():
    assert "the purepca authors, under the MIT licence" in made(("steps",)).splitlines()[0]


def test_comments_docstrings_and_names_are_kept():
    from purepca.linalg import eigenpairs

    assert made(None).count("  # ") > 50
    assert namespace()["eigenpairs"].__doc__ == eigenpairs.__doc__
    assert "def largest_pairs(matrix, k, solver" in made(None)


@pytest.mark.parametrize("name", HOMES)
def test_a_name_brings_all_that_it_needs(name):
    held = namespace(name)
    assert name in held
    assert _definition("", made((name,))).uses - {*held, *dir(builtins), "__annotations__"} == set()


@pytest.mark.parametrize(
    "name, absent",
    [("eigenpairs", {"PCA", "Moments", "steps"}), ("Moments", {"PCA", "eigenpairs"}), ("PCA", {"steps"})],
)
def test_a_name_brings_nothing_else(name, absent):
    assert absent & set(namespace(name)) == set()


@pytest.mark.parametrize("only", [["PCA", "certify"], [], [""]])
def test_an_unknown_name_is_refused(only):
    with pytest.raises(ValueError, match="choose among PCA, "):
        bundle(only)


@pytest.mark.parametrize(
    "extra, use",
    [
        ("impute", lambda PCA: PCA(1, missing="impute").fit([[1, 2], [2, 4], [3, None], [5, 9]])),
        ("fit_covariance", lambda PCA: PCA(1).fit_covariance([[2, 1], [1, 2]])),
    ],
)
def test_an_extra_comes_only_if_it_is_named(extra, use):
    assert use(namespace(extra)["PCA"]).n_components_ == 1
    with pytest.raises(ImportError, match=f"made without {extra}; add that"):
        use(namespace("PCA")["PCA"])


def test_every_part_that_may_be_left_out_exists():
    assert {*SHORTCUTS, *sum(EXTRAS.values(), [])} <= set(namespace())


@pytest.mark.parametrize("k", [2, None])
@pytest.mark.parametrize("shape, noise", [((40, 15), 0.5), ((40, 6), 1e-9), ((6, 12), 0.5)])
def test_a_fit_needs_no_shortcut(shape, noise, k):
    rows = correlated(*shape, noise=noise, factors=2)
    assert correct_digits(namespace("PCA")["PCA"](k).fit(rows), reference(rows, digits=60)) >= 12


def test_no_two_core_modules_define_one_name():
    """In the single file they share a namespace."""
    seen = set()
    pairs = {
        (name, each.heading) for home in HOMES.values() for each in definitions(home, seen) for name in each.defines
    }
    counts = Counter(name for name, module in pairs if module)
    assert "PCA" in counts and [name for name, count in counts.items() if count > 1] == []


@pytest.mark.parametrize(
    "source, expected",
    [
        ("def f(é: 'ü', *a: int, b: int = (1), **c: str) -> 'ß': ...\n", "def f(é, *a, b=(1), **c): ...\n"),
        ("x: list[\n    int\n] = []  # why\ny: int\n", "x = []  # why\n"),
        ("class A:\n    x: int\n", "class A:\n    pass\n"),
        ("from .a import b\nfrom typing import Any\nimport math\n", "import math\n"),
        ("class P(NamedTuple):\n    x: int  # why\n", 'P = namedtuple("P", (\n    "x",  # why\n))\n'),
    ],
)
def test_edits(source, expected):
    assert portable(source) == expected


def test_what_needs_a_module_for_large_hosts_says_so():
    names = {}
    exec(portable("def f(digits):\n    if digits:\n        from .a import b\n        return b\n    return 1\n"), names)
    assert names["f"](None) == 1
    with pytest.raises(ImportError, match="needs the purepca package"):
        names["f"](30)


def test_a_named_tuple_that_a_board_cannot_have_is_refused():
    with pytest.raises(ValueError, match="P has a default"):
        portable("class P(NamedTuple):\n    x: int = 0\n")

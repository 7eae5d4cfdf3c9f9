"""English around the formulas: what is claimed is never assumed, and no condition is lost."""

import pytest

from purepca.proofs import ReadError, check

START = r"Let $A, B \in \mathbb{R}^{n \times n}$, $x, y \in \mathbb{R}^n$ and $a, b \in \mathbb{R}$." + "\n"
SWAP = "$$ x^T A y = y^T A x $$"


def verdicts(text):
    return "".join(step.verdict[0] for step in check(START + text))


@pytest.mark.parametrize(
    "words",
    [
        "is block diagonal",
        "is diagonal dominant",
        "is similar to a diagonal matrix",
        "is the product of two symmetric matrices",
        "is the square of a symmetric matrix",
        "has a symmetric square",
        "commutes with a diagonal matrix",
        "is row equivalent to a symmetric matrix",
        "is symmetric in the first two columns",
    ],
)
def test_a_property_of_something_else_is_not_used(words):
    (step,) = check(f"{START}Assume $A$ {words}. $$ A = A^T $$")
    assert step.verdict == "undecided" and "on line 2" in step.reason


@pytest.mark.parametrize("words", ["the square of $A$", "the product of $B$ and $A$", "$B$ times $A$"])
def test_a_name_inside_the_subject_is_not_the_subject(words):
    assert verdicts(f"Assume {words} is symmetric. $$ A = A^T $$") == "u"


@pytest.mark.parametrize(
    "sentence",
    [
        "Assume $a > 0$, which gives $b > 0$.",
        "Assume $a > 0$; therefore $b > 0$.",
        "Assume $a > 0$ so $b > 0$.",
        "Assume $a > 0$ and prove that $b > 0$.",
        "Define $c = a + b$ and check that $b > 0$.",
        r"Let $c \in \mathbb{R}$; we want to show $b > 0$.",
        "Consider the claim $b > 0$.",
        "We do not assume that $b > 0$.",
        "To see if $b > 0$, look at",
        "If $b > 0$, then $$ $$ So much for that.",
    ],
)
def test_a_claim_is_not_assumed(sentence):
    assert verdicts(sentence + " $$ b > 0 $$") == "f"


@pytest.mark.parametrize(
    "text",
    [
        "Assume $a > 0$ implies $b > 0$.",
        "Assume $a > 0$ as long as $b > 0$.",
        "Assume $a > 0$, otherwise $b > 0$.",
        "Assume $a > 0$ is wrong.",
        "Assume $x_i > 0$ for one $i$.",
        "Assume $b > 0$ for large $n$.",
        "Assume $b > 0$ for $n = 2$.",
        r"Let $X \in \mathbb{R}^{n \times d}$ have full rank.",
        r"$$ a, b^2 \ge 0 $$",
        "$$ 1,500 = 1500 $$",
        r"$$ 2\frac{1}{2} = 1 $$",
        "$$ A_{ij}^T = A_{ij} $$",
        "$$ A^{-1}_{ij} = 0 $$",
        r"$$ a \nleq a $$",
    ],
)
def test_what_could_mean_two_things_is_refused(text):
    with pytest.raises(ReadError, match=r"^line 2"):
        check(START + text)


@pytest.mark.parametrize(
    "text",
    [
        r"a = a \quad \text{so} \quad a = b",
        r"a = a \quad \text{hence } a = b",
        r"a = a \quad \text{(by symmetry)} \quad = b",
    ],
)
def test_a_relation_after_words_is_checked(text):
    assert verdicts(f"$$ {text} $$") == "pf"


@pytest.mark.parametrize(
    "opening", ["Suppose", "Suppose that", "We assume", "Now assume that", "Let us assume", "Define $c = a$ and assume"]
)
def test_other_ways_to_assume(opening):
    assert verdicts(f"{opening} $A$ is symmetric. {SWAP} $$ A = B $$") == "pf"


@pytest.mark.parametrize(
    "text",
    [
        f"If $A$ is symmetric, then\n\n{SWAP}",
        f"For symmetric $A$ we have {SWAP}",
        f"{SWAP}\n\nprovided that $A^T = A$.",
        f"{SWAP} where $A$ is symmetric.",
        SWAP[:-2] + r"\quad \text{if } A = A^T $$",
        SWAP[:-2] + r"\quad \text{(if $A$ is symmetric)} $$",
        SWAP[:-2] + r"\quad \text{for symmetric } A $$",
    ],
)
def test_a_condition_holds_for_its_display_alone(text):
    first, second = check(f"{START}{text}\n\nIn general:\n\n{SWAP}")
    assert (first.verdict, second.verdict) == ("proved", "false") and ", given A" in first.step


@pytest.mark.parametrize(
    "text, expected",
    [
        (r"$$ A_{ij} \delta_{ij} = 0 \quad (i \ne j) $$", "p"),
        (r"$$ |a| = a \quad \text{for } 0 \le a $$", "p"),
        (r"$$ x_2 = x_2 \quad \text{for } n \ge 2 $$", "p"),
        (f"{SWAP} where we used $A = A^T$.", "u"),
        (f"All matrices are assumed symmetric. {SWAP}", "u"),
        (f"If $A$ is symmetric or zero, then {SWAP}", "u"),
        (f"Assume $B$ is symmetric, and so is $A$. {SWAP}", "u"),
        (f"Suppose you have data. {SWAP}", "f"),
        (r"Consider $z \in \mathbb{R}^n$. Now let $w = z + x$. $$ w - x = z $$", "p"),
        (r"Let $C \in \mathbb{R}^{n \times n}$ be a symmetric covariance matrix. $$ C^T = C $$", "p"),
        ("$$ (a = b) $$", "f"),
        (r"$$ |a b| = a b \quad \text{(for } 0 \le (a b) $$", "p"),
        ("Suppose $x$ is an eigenvector of $A$ with eigenvalue $a$. $$ A x = a x $$", "p"),
        ("If $x$ is an eigenvector of $A$ with eigenvalue $a$, then $$ A x = a x $$", "p"),
        (r"Suppose $A$ is stochastic. $$ A_{ij} \ge 0 $$", "u"),
        (r"If $A$ is stochastic, then $$ A_{ij} \ge 0 $$ In general, $$ A_{ij} \ge 0 $$", "uf"),
        (f"Suppose we have $n$ observations. {SWAP}", "f"),
        ("Fix $c > 0$. Set $z = c x$. Take $a = b$. $$ z / c = x, a = b $$", "pu"),
        (
            r"Let $X \in \mathbb{R}^{n \times d}$. Assume the rows of $X$ are orthonormal. $$ X X^T = I, X^T X = I $$",
            "pf",
        ),
        (r"Let $X \in \mathbb{R}^{n \times d}$ be a matrix whose columns are orthonormal. $$ X^T X = I $$", "p"),
        (r"Let $s \in \mathbb{R}$ be a singular value. $$ s = 0 $$", "u"),
        (r"Let $s \in \mathbb{R}$ be the length of $x$. $$ s \ge 0 $$", "u"),
        ("Suppose $x$ is orthogonal to $y$. $$ x^T y = 0, x^T x = 1 $$", "pf"),
        (r"Suppose $A$ is a rotation and $B$ has full rank. $$ \det A = 1, B^{-1} B = I, A = I $$", "ppf"),
    ],
)
def test_other_turns_of_phrase(text, expected):
    assert verdicts(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The matrix $A$ is symmetric. SWAP",
        "A is symmetric. SWAP",
        "They are all symmetric. SWAP",
        "We only consider symmetric matrices. SWAP",
        "We have $A = A^T$. SWAP",
        "Take $A$ to be diagonal. SWAP",
        "$B$ is symmetric, and so is $A$. SWAP",
        "$A$ is a covariance matrix. SWAP",
        "By symmetry of $A$, SWAP",
        "Hence, since $A$ is symmetric, we have SWAP",
        "SWAP\n\nbecause $A$ is symmetric.",
        "SWAP This holds because $A$ is symmetric.",
        r"$$ A = A^T \quad \text{since $A$ is symmetric} $$",
        "Define $C = A^2$, where $A$ is symmetric. $$ C = C^T $$",
        r"Here $a \in [0, 1]$. $$ a^2 \le a $$",
        "$A$ commutes with $B$. $$ A B = B A $$",
    ],
)
def test_what_prose_states_is_neither_assumed_nor_gone_against(text):
    (step,) = check(START + text.replace("SWAP", SWAP))
    assert step.verdict == "undecided" and "the prose on line" in step.reason and "with Assume" in step.reason


@pytest.mark.parametrize(
    "prose",
    [
        "The matrix $A$ is symmetric.",
        "Assume $A$ is symmetric. Since $A$ is symmetric, we have",
        "Hence $A B$ is symmetric:",
        "The matrix $A$ need not be diagonal.",
        "We expand the square of $A + B$, using distributivity.",
        r"Ignore $A \odd{$ here.",
    ],
)
def test_a_slip_is_still_refuted_beside_prose(prose):
    assert verdicts(prose + " $$ A B = B A $$") == "f"


def test_a_counterexample_meets_what_prose_states():
    (step,) = check(START + "Recall that $a = 7$. $$ a = b $$")
    assert step.verdict == "false" and step.reason.startswith("a is 7,")


@pytest.mark.parametrize(
    "text",
    [
        r"Let $v$ be an eigenvector of $A$ with eigenvalue $c$. $$ A^2 v = c^2 v, v^T A v = c $$",
        r"Let $u, v$ be unit eigenvectors of $A$ with eigenvalues $c, d$. $$ v^T A v = d, u^T A u = d $$",
        r"Let $c_1, \dots, c_n > 0$. $$ \sum_i c_i > 0, c_1 \ge c_n $$",
        r"Let $c_1 \ge c_2 \ge \dots \ge c_n \ge 0$. $$ c_1 \ge 0, c_1 = c_n $$",
    ],
)
def test_names_that_words_or_dots_declare(text):
    assert verdicts(text) == "pf"


def test_a_bound_subscript_is_told_from_a_free_one():
    (step,) = check(START + r"Define $s_i = \sum_j A_{ij}$. $$ s_j = \sum_j A_{jj} $$")
    assert step.verdict == "false" and step.step == "Σ[j′=1…n] A[j, j′] = Σ[j=1…n] Aⱼⱼ"

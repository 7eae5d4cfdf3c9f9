"""English around the formulas: what is claimed is never assumed, and no condition is lost."""

import re

import pytest

from purepca.proofs import ReadError, check

START = r"Let $A, B \in \mathbb{R}^{n \times n}$, $x, y \in \mathbb{R}^n$ and $a, b \in \mathbb{R}$." + "\n"
SWAP = "$$ x^T A y = y^T A x $$"


def verdicts(text):
    return "".join(step.verdict[0] for step in check(START + text, 1))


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
        r"$$ a, b^2 \ge 0 $$",
        "$$ 1,500 = 1500 $$",
        r"$$ 2\frac{1}{2} = 1 $$",
        "$$ A_{ij}^T = A_{ij} $$",
        "$$ A^{-1}_{ij} = 0 $$",
        r"$$ a \nleq a $$",
        r"$$ \sum_i x_i^2 - 2 x_i y_i + y_i^2 = \|x - y\|^2 $$",
        r"$$ \frac1n \sum_{i=1}^n x_i - y_i = 0 $$",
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
        ("Assume $A$ is a sparse matrix with orthonormal columns. $$ A^T A = I, A = I $$", "pu"),
        ("Assume $a > 0$ and note that $$ a > 1 $$", "f"),
        ("Assume $a > 0$ and consider $$ a^3 > 0 $$", "p"),
        ("Assume $a > 0$ and define $$ c = a^3 $$ Then $$ c > 0 $$", "p"),
        ("Assume the identity $A = A^T$. $$ A = I $$", "f"),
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
        "$B$ is symmetric, and so is $A$. SWAP",
        "$A$ is a covariance matrix. SWAP",
        "By symmetry of $A$, SWAP",
        "Hence, since $A$ is symmetric, we have SWAP",
        "SWAP\n\nbecause $A$ is symmetric.",
        "SWAP This holds because $A$ is symmetric.",
        r"$$ A = A^T \quad \text{since $A$ is symmetric} $$",
        r"Here $a \in [0, 1]$. $$ a^2 \le a $$",
        "$A$ commutes with $B$. $$ A B = B A $$",
        "For symmetric matrices, SWAP",
        "In the symmetric case, SWAP",
        "SWAP This holds for symmetric matrices.",
        r"$$ x^T A y = y^T A x \quad \text{(true only for symmetric matrices)} $$",
        "Normalize $x$. $$ x^T x = 1 $$",
        "Scale $x$ to have length one. $$ x^T x = 1 $$",
        r"The entries of $x$ sum to one. $$ \sum_i x_i = 1 $$",
        "$x$ lies in the null space of $A$. $$ A x = 0 $$",
        "$y$ is a multiple of $x$. $$ x y^T = y x^T $$",
        "Note that $B$ is the inverse of $A$. $$ A B = I $$",
        "Consider the rotation $A$. $$ A^T A = I $$",
        "We work with the permutation matrix $A$. $$ A^T A = I $$",
        "The matrix $A$, a reflection, acts on $x$. $$ A^T A = I $$",
        r"Because the data has been centered, $$ \sum_i x_i = 0 $$",
        r"After centering the data, $$ \sum_i x_i = 0 $$",
        "Write $A = Q D Q^T$. SWAP",
        "Substituting $y = A x$ gives $$ y^T y = x^T A^T A x $$",
        r"Using the orthogonality of $A$, $$ \|A x\| = \|x\| $$",
        r"As $A$ is orthogonal, $$ \|A x\| = \|x\| $$",
        r"$A$ being orthogonal, $$ \|A x\| = \|x\| $$",
        "With $x$ a unit vector, $$ x^T x = 1 $$",
        "Remember that we normalised $x$ earlier. $$ x^T x = 1 $$",
        r"The vector $x$ minimises $\|A x - y\|$. $$ A^T A x = A^T y $$",
        "Everything here is positive. $$ a b > 0 $$",
        "We can take $x$ of unit length. $$ x^T x = 1 $$",
        r"Define $C = A^T A$, which is positive definite. $$ C \succ 0 $$",
        "The product of $A$ and $B$ is the identity. $$ A B = I $$",
        "$A^T A$ is the identity. $$ A^T A = I $$",
        "The solution $x$ is given by $$ x = A y $$",
        r"$$ x^T A y = y^T A x \quad \text{(symmetry)} $$",
        "By orthogonality, $$ x^T y = 0 $$",
        r"After centering, $$ \sum_i x_i = 0 $$",
        "The eigenvalue equation reads $$ A x = a x $$",
        "We solve the linear system $$ A x = y $$",
        "We require $$ x^T x = 1 $$",
        r"In general, $$ A B \ne B A $$",
        "Otherwise $$ |a| = -a $$",
        "In the other case, $$ |a| = -a $$",
    ],
)
def test_what_prose_states_is_neither_assumed_nor_gone_against(text):
    (step,) = check(START + text.replace("SWAP", SWAP))
    assert step.verdict == "undecided" and re.search(r"on line \d", step.reason) and "with Assume" in step.reason


@pytest.mark.parametrize(
    "prose",
    [
        "The matrix $A$ is symmetric.",
        "Assume $A$ is symmetric. Since $A$ is symmetric, we have",
        "Hence $A B$ is symmetric:",
        "Expanding the product and collecting terms, we get",
        "Now multiply both sides by $A^T$ on the left.",
        "Since $x^T A y$ is a scalar, it equals its own transpose, so",
        "Since the trace is cyclic,",
        "Matrix multiplication is associative, so we may regroup.",
        "A common mistake is to write",
        "Taking the gradient with respect to $x$ and simplifying gives",
        "Recall that the transpose of a product reverses the order.",
        "It is easy to see that",
        "The cross term vanishes, so",
        "Note that $A$ and $B$ do not commute in general.",
        "We want to show that $A B$ is symmetric.",
        r"Our goal is to minimize $\|A x - y\|^2$ over $x$.",
        "We are interested in the quadratic form $x^T A x$.",
        "The first term does not depend on $x$, so we can drop it.",
        "Here we used the fact that the norm is nonnegative.",
        "Let's look at what happens when we apply $A$ twice.",
        "Next we differentiate with respect to $x$, treating $y$ as a constant.",
        "The constant $a$ can be pulled out of the sum.",
        "By the Cauchy–Schwarz inequality applied to $x$ and $y$,",
        "I think this is right but I'm not sure about the order of $A$ and $B$.",
        "Each entry of $A B$ is a dot product of a row and a column.",
        "The squared length of $x + y$ is",
        "The gradient of $x^T A x$ is given by",
        "The transpose of $A B$ is",
        "For the second term, we use linearity:",
        "Solving for $x$, we obtain",
        "Define $r = y - A x$, which measures how far off the fit is.",
        "Define $C = A^T A$. The matrix $C$ is called the Gram matrix. Note that $C$ is symmetric.",
        r"Let $z \in ℝ^n$ be a stochastic vector.",
        "To find the minimum, we compute the gradient.",
        "This is the key step. It lets us get rid of $B$.",
        "Plugging this into the objective, we find that the variance of the projected data is",
        "The matrix $A$ need not be diagonal.",
        "We expand the square of $A + B$, using distributivity.",
        r"Look at $A \odd{$ here.",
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


@pytest.mark.parametrize(
    "text",
    [
        "Assume $a > 0$ implies $b > 0$. $$ b > 0 $$",
        "Assume $a > 0$ or $b > 0$. $$ a > 0 $$",
        "Assume $a > 0$ unless $b = 0$. $$ a > 0 $$",
        "Assume $x_i > 0$ for some $i$. $$ x_1 > 0 $$",
        "Assume $a > 0$ is incompatible with $b > 0$. $$ b > 0 $$",
        "Assume $A$ is symmetric up to rounding. SWAP",
        "Assume $A$ is symmetric, apart from one entry. SWAP",
        "Assume $A$ is the sum of a symmetric and a diagonal matrix. SWAP",
        "Assume $A$ is a symmetric matrix plus a rank one matrix. SWAP",
        "Assume $x$ is a unit vector with respect to $A$. $$ x^T x = 1 $$",
        "Assume one of $A$ and $B$ is symmetric. SWAP",
        "Assume $A$ or $B$ is symmetric. SWAP",
        "Assume $A$ is symmetric when $a > 0$. SWAP",
        "Assume $A$ is symmetric if $B$ is. SWAP",
        "Assume $a > 0$ as long as $b > 0$. $$ a > 0 $$",
        "Assume $a > 0$, otherwise $b > 0$. $$ a > 0 $$",
        "Assume $a > 0$ is wrong. $$ a > 0 $$",
        "Assume $x_i > 0$ for one $i$. $$ x_1 > 0 $$",
        "Assume $b > 0$ for large $n$. $$ b > 0 $$",
        "Assume $b > 0$ for $n = 2$. $$ b > 0 $$",
        "Assume $x^T y = 0$ for all $y$. $$ x = 0 $$",
        "Assume the opposite of $a > 0$. $$ a > 0 $$",
    ],
)
def test_a_sentence_that_is_not_read_to_its_end_assumes_nothing_and_refutes_nothing(text):
    (step,) = check(START + text.replace("SWAP", SWAP))
    assert step.verdict == "undecided" and "on line 2" in step.reason


@pytest.mark.parametrize(
    "text, expected",
    [
        (r"For all $z \in ℝ^n$, $$ z^T z \ge 0 $$", "p"),
        (r"For any unit vector $u \in ℝ^n$, we have $$ (u u^T)^2 = u u^T $$", "p"),
        (r"$$ z^T A^T A z \ge 0 \quad \text{for all } z \in ℝ^n $$", "p"),
        (r"$$ z^T A^T A z \ge 0 \quad \forall z \in ℝ^n $$", "p"),
        ("$$ C^T = C $$ where $C = A^T A$.", "p"),
        (r"Define $H = I - 2 u u^T$, where $u \in ℝ^n$ is a unit vector. $$ H^2 = I $$", "p"),
        ("Let $0 < s, t < 1$. $$ s t < 1 $$", "p"),
        (r"Assume $A$ is positive definite and $a > 0$. $$ \log \det(a A) = n \log a + \log \det A $$", "p"),
        ("Setting the gradient to zero gives $$ A^T A x = A^T y $$ Hence $$ A x = y $$", "uf"),
        ("If $A$ is symmetric, then $$ A = A^T $$ Therefore SWAP", "pu"),
        ("Take $A$ to be diagonal. SWAP", "p"),
        ("Define $C = A^2$, where $A$ is symmetric. $$ C = C^T $$", "p"),
        ("Without loss of generality, assume $a = 1$. $$ a = 1 $$", "p"),
        ("Assume:\n\n- $A$ is symmetric\n- $x \\ne 0$\n\nSWAP", "p"),
        (r"Assume $x$ is a unit vector. For all $x \in ℝ^n$, $$ x^T x = 1 $$", "u"),
        ("Assume $x_i > 0$ for $i < j$. $$ x_n > 0 $$", "f"),
    ],
)
def test_conditions_and_late_declarations(text, expected):
    assert verdicts(text.replace("SWAP", SWAP)) == expected


@pytest.mark.parametrize(
    "text, expected",
    [
        (
            r"Let $X \in ℝ^{n \times d}$ be a data matrix with $n$ samples and $d$ features, and let $w \in ℝ^d$ "
            r"be a vector of weights. $$ \|X w\|^2 = w^T X^T X w $$",
            "p",
        ),
        (
            r"Let $X \in ℝ^{n \times d}$ be the design matrix (one row per observation) and $y \in ℝ^n$ the vector"
            " of responses. $$ X X^T y = y $$",
            "f",
        ),
        (
            r"Let $X \in ℝ^{n \times d}$ be a centered data matrix whose rows are the observations, and let "
            r"$\lambda > 0$ be the regularization parameter. $$ X^T X = \lambda I $$",
            "f",
        ),
        (
            r"Suppose we have $n$ data points $x_1, \dots, x_n \in ℝ^d$. Define the sample mean as $\bar x = "
            r"\frac1n \sum_i x_i$. $$ \sum_i (x_i - \bar x) = 0 $$",
            "p",
        ),
        (
            "Let $\\{x_i\\}_{i=1}^n \\subset ℝ^d$. Define the mean by\n\n$$ \\mu = \\frac1n \\sum_i x_i."
            r" $$\n\nThen\n\n$$ "
            r"\sum_i (x_i - \mu) = 0 $$",
            "p",
        ),
        (r"Let $A = (a_{ij}) \in ℝ^{n \times n}$. $$ tr(A) = \sum_i a_{ii} $$", "p"),
        (r"Let $X \in ℝ^{n \times p}$ with $\operatorname{rank}(X) = p$. $$ (X^T X)^{-1} X^T X = I $$", "p"),
        (
            r"Let $S \in ℝ^{d \times d}$ be a covariance matrix and let $(\lambda, v)$ be an eigenpair of $S$. $$ "
            r"\lambda \ge 0 $$",
            "p",
        ),
        (
            r"Let $S \in ℝ^{d \times d}$ be symmetric, and let $v_1, \dots, v_d$ be orthonormal eigenvectors of "
            r"$S$ with eigenvalues $\lambda_1 \ge \dots \ge \lambda_d$. $$ v_i^T S v_i = \lambda_i $$",
            "p",
        ),
        (
            r"Let $S \in ℝ^{d \times d}$. Let $\lambda$ be an eigenvalue of $S$ with unit eigenvector $v$. $$ v^T "
            r"S v = \lambda $$",
            "p",
        ),
        (
            r"Let $S \in ℝ^{d \times d}$ and $v \in ℝ^d$. Assume $S v = \lambda v$ for some $\lambda \in ℝ$. $$ "
            r"S^2 v = \lambda^2 v $$",
            "p",
        ),
        (
            r"Let $X \in ℝ^{n \times d}$ and let $x_1, \dots, x_n$ be the rows of $X$. $$ X^T X = \sum_i x_i x_i^T"
            " $$",
            "p",
        ),
        (r"Let $Q \in ℝ^{n \times k}$ have columns $q_1, \dots, q_k$. $$ Q Q^T = \sum_i q_i q_i^T $$", "p"),
        (r"Let $q_1, \dots, q_n$ be an orthonormal basis of $ℝ^n$. $$ \sum_i q_i q_i^T = I $$", "p"),
        (r"Let $A$ be an $m$-by-$n$ matrix and $x$ an $n$-vector. $$ \|A x\|^2 \ge 0 $$", "p"),
        (r"Let $A \in ℝ^{n \times n}$ be symmetric (i.e., $A^T = A$) and let $x \in ℝ^n$. $$ x^T A = (A x)^T $$", "p"),
        (r"Let $Q \in ℝ^{n \times n}$ be an orthogonal matrix, that is, $Q^T Q = I$. $$ Q Q^T = I $$", "p"),
        (
            r"Let $Q \in ℝ^{n \times n}$ be orthogonal, so that $Q^T Q = I$, and let $x \in ℝ^n$. $$ \|Q x\| = "
            r"\|x\| $$",
            "p",
        ),
        (r"Let $A \in ℝ^{n \times n}$ be an arbitrary (not necessarily symmetric) matrix. $$ A = A^T $$", "f"),
        (r"Let $A \in ℝ^{n \times n}$ be a symmetric, positive definite matrix. $$ \det A > 0 $$", "p"),
        (
            r"Let $A \in ℝ^{n \times n}$. Define $f(z) = z^T A z$ for $z \in ℝ^n$. Let $x \in ℝ^n$. $$ \nabla f(x)"
            " = (A + A^T) x $$",
            "p",
        ),
        (r"Let $x^{(1)}, \dots, x^{(m)} \in ℝ^d$. $$ \sum_{i=1}^m x^{(i)T} x^{(i)} \ge 0 $$", "p"),
        (
            r"Let $\mathbf{Q} \in ℝ^{n \times n}$ be orthogonal and $\mathbf{R} \in ℝ^{n \times n}$. $$ "
            r"(\mathbf{Q}\mathbf{R})^T \mathbf{Q}\mathbf{R} = \mathbf{R}^T \mathbf{R} $$",
            "p",
        ),
        (r"Let $n$ be a positive integer and let $x \in ℝ^n$. $$ \|x\|^2 = \sum_{i=1}^n x_i^2 $$", "p"),
        (
            r"Let $D \in ℝ^{n \times n}$ be a diagonal matrix with positive diagonal entries. $$ \operatorname{tr}"
            " D > 0 $$",
            "p",
        ),
        (
            r"Let $X \in ℝ^{n \times p}$ and $y \in ℝ^n$. Let $\hat\beta \in ℝ^p$ be a solution of the normal "
            r"equations $X^T X \hat\beta = X^T y$. $$ X^T (y - X \hat\beta) = 0 $$",
            "p",
        ),
        (
            r"Let $X \in ℝ^{n \times p}$, $w \in ℝ^p$ and $y \in ℝ^n$. Define $\text{RSS}(w) = \|y - X w\|^2$. $$ "
            r"\text{RSS}(w) \ge 0 $$",
            "p",
        ),
        (
            r"Let $X \in ℝ^{n \times p}$, $w \in ℝ^p$. Let $S = \frac1n X^T X$ denote the sample covariance matrix"
            " and $z = X w$ the vector of scores. $$ z^T z = w^T S w $$",
            "f",
        ),
        (r"Let $U, V, D \in ℝ^{n \times n}$. Let $X = U D V^T$ be the SVD. $$ U^T U = I $$", "u"),
        (r"Let $A \in ℝ^{n \times n}$ and $B \in ℝ^{n \times n}$ be a symmetric matrix. $$ A = A^T $$", "f"),
        (r"Let $m \ge 0$ be an integer and $A \in ℝ^{n \times n}$. $$ A^{m+1} = A A^m $$", "p"),
        (r"Let $m$ be a non-negative integer. $$ m \ge 1 $$", "f"),
        (r"Let $w_1, \dots, w_n \ge 0$ with $\sum_i w_i = 1$. $$ w_1 \le 1 $$", "p"),
        (r"Let $x_1, \dots, x_n \in ℝ$. For each $i$, define $y_i = 2 x_i$. $$ \sum_i y_i = 2 \sum_i x_i $$", "p"),
        (r"For $i = 1, \dots, n$, let $x_i \in ℝ^d$. $$ \sum_i x_i^T x_i \ge 0 $$", "p"),
        (r"Let $x_i \in ℝ^d$ ($i = 1, \dots, n$) be unit vectors. $$ \sum_i x_i^T x_i = n $$", "p"),
        (r"Let $u, v \in ℝ^d$ be orthogonal unit vectors. $$ \|u + v\|^2 = 2 $$", "p"),
        (r"Let $u, v \in ℝ^d$ be unit vectors that are orthogonal to each other. $$ \|u + v\|^2 = 2 $$", "p"),
        (r"Let $X \in ℝ^{n \times d}$ and assume that its columns are centered. $$ \mathbf{1}^T X = 0 $$", "p"),
        (r"Let $A \in ℝ^{n \times n}$ and assume it is invertible. $$ A A^{-1} = I $$", "p"),
        (r"Let $a > 0$, and let $m \ge 0$ be an integer. $$ a \ge 1 $$", "f"),
        (
            r"Let $X \in ℝ^{n \times d}$ and let $\mathbf{1} \in ℝ^n$ be the all-ones vector. Let $I$ denote the "
            r"$n \times n$ identity matrix. Let $\|\cdot\|$ denote the Euclidean norm. $$ \mathbf{1}^T I "
            r"\mathbf{1} = n, \quad \mathbf{1}^T X = 0 $$",
            "pf",
        ),
        (r"Let $A \in ℝ^{n \times n}$. For $z \in ℝ^n$, define $f(z) = z^T A z$. $$ f(2z) = 4 f(z) $$", "p"),
    ],
)
def test_ways_to_declare(text, expected):
    assert "".join(step.verdict[0] for step in check(text)) == expected


def test_a_doubt_reaches_only_the_names_that_hypotheses_tie_to_it():
    assert (
        verdicts("Assume $A$ is stochastic and $a = A_{11}$. $$ a \\ge 0, \\quad b \\ge 0, \\quad B = B^T $$") == "uff"
    )


@pytest.mark.parametrize(
    "text",
    [
        "All matrices in this section are symmetric. SWAP",
        "From now on $A$ will always be symmetric. SWAP",
        "We are told that $A$ equals its transpose. SWAP",
        "In our application $A$ is a Hessian. SWAP",
        "Think of $A$ as a covariance matrix. SWAP",
        "The problem says $A$ and $B$ commute. $$ A B = B A $$",
        "Thanks to the symmetry of $A$, SWAP",
        "Because the columns of $A$ form an orthonormal basis, $$ A^T A = I $$",
        "Since both vectors have length one, $$ x^T x = y^T y $$",
        "The vectors are perpendicular, so $$ x^T y = 0 $$",
        "$x$ was chosen perpendicular to $y$, so $$ x^T y = 0 $$",
        "We picked $x$ from the kernel of $A$, so $$ A x = 0 $$",
        "Let $x$ lie in the kernel of $A$. $$ A x = 0 $$",
        "Being an eigenvector, $x$ satisfies $$ A x = a x $$",
        "With eigenvalue $a$ and eigenvector $x$, $$ A x = a x $$",
        "For an eigenvector $x$ of $A$ with eigenvalue $a$, $$ A x = a x $$",
        "We call $x$ an eigenvector when $$ A x = a x $$",
        "A matrix is orthogonal if $$ A^T A = I $$",
        "The least squares solution $x$ satisfies $$ A^T A x = A^T y $$",
        "We want to solve $$ A x = y $$",
        "Dividing by the positive number $a$, $$ a / |a| = 1 $$",
        "As $a$ exceeds $b$, $$ a - b > 0 $$",
        "Probabilities $a$ and $b$ add up to 1: $$ a + b = 1 $$",
        r"The data have zero mean, hence $$ \sum_i x_i = 0 $$",
        r"Recall $A^\top=A$. SWAP",
        r"(Here and below, $A$ is SPD.) $$ x^T A x \ge 0 $$",
        "**Hypothesis:** $A$ symmetric. SWAP",
        "Given: $A^T = A$. SWAP",
        "Case 1: $a > 0$. $$ |a| = a $$",
        r"$$ x^T A y = y^T A x \qquad (A \text{ symmetric}) $$",
        r"$$ x^T A y \overset{A = A^T}{=} y^T A x $$",
        r"$$ |a| = a, \quad a \ge 0 $$",
        r"$$ \|A x\| = \|x\| \quad \text{($A$ orthogonal)} $$",
        "Then, as $B$ inverts $A$, $$ A B = I $$",
    ],
)
def test_a_step_that_its_prose_makes_true_is_not_refuted(text):
    assert set(verdicts(text.replace("SWAP", SWAP))) in ({"p"}, {"u"})


@pytest.mark.parametrize(
    "text",
    [
        "Assume $A$ is nearly symmetric. SWAP",
        "Assume $A$ and $B$ are symmetric and skew-symmetric, respectively. $$ A = 0 $$",
        "Suppose it were false that $a > 0$. $$ a > 0 $$",
        "Assume $A$ has a symmetric inverse or none. SWAP",
        "Assume at least one of $a > 0$, $b > 0$ holds. $$ b > 0 $$",
        "Assume $x$ is orthogonal to $y$ or zero. $$ x = 0 $$",
        "Let $a$ be positive and $b$ be arbitrary. $$ b > 0 $$",
        r"Assume $A$ is positive. $$ x^T A x \ge 0 $$",
        "Assume $A$ has orthogonal rows. $$ A A^T = I $$",
        "Assume $x$ has nonzero entries summing to zero. $$ x = 0 $$",
        "Assume $A$ is a square root of $B$. $$ A = B $$",
        "Assume $A$ is a unit triangular matrix. $$ A^T A = I $$",
        "Assume $A$ is the identity on $x$. $$ A = I $$",
        "Assume $A$ is zero on the diagonal. $$ A = 0 $$",
        "Assume $A$ is a zero diagonal matrix. $$ A = 0 $$",
        "Assume $A$ is a zero trace matrix. $$ A = 0 $$",
        "Assume $A$ is a positive diagonal matrix. $$ A = I $$",
        "Assume $A$ is an orthogonal column matrix. $$ A^T A = I $$",
        "Assume $A$ is a diagonal matrix of blocks. $$ A = A^T $$",
        "Assume $a$ equals $b$ squared. $$ a = b $$",
        "Assume $B$ is the inverse of $A$ transposed. $$ A B = I $$",
        "If we had $a > 0$ we would be done, but all we know is $$ a > 0 $$",
        r"Even when $A$ is singular, $$ \det A = 0 $$",
        "Unlike for symmetric $A$, in general SWAP",
    ],
)
def test_a_known_word_in_an_unknown_use_proves_nothing(text):
    assert verdicts(text.replace("SWAP", SWAP)) in ("u", "f")


@pytest.mark.parametrize(
    "words",
    [
        "Now let $A$ be arbitrary.",
        "Let $A$ be any square matrix.",
        "Suppose $A$ is not necessarily symmetric.",
        "For a general matrix $A$,",
        "Even if $A$ is not symmetric,",
    ],
)
def test_a_name_that_is_called_arbitrary_does_not_keep_its_hypotheses(words):
    assert verdicts(f"Assume $A$ is symmetric. {words} {SWAP}") == "u"


def test_the_names_beside_an_arbitrary_one_keep_theirs():
    assert verdicts("Assume $y^T y = 1$. Let $x$ be any vector orthogonal to $y$. $$ (x + y)^T y = 1 $$") == "p"


@pytest.mark.parametrize(
    "words", ["Now drop that assumption.", "We no longer assume this.", "Suppose instead that $A$ is invertible."]
)
def test_words_that_withdraw_a_hypothesis_are_refused(words):
    with pytest.raises(ReadError, match=r"^line 2.*again with Let"):
        verdicts(f"Assume $A$ is symmetric. {words} {SWAP}")


@pytest.mark.parametrize(
    "names, step, expected",
    [
        (r"$c_1, \dots, c_n$ be the eigenvalues of $A$", r"\operatorname{tr} A = \sum_i c_i", "p"),
        (r"$c_1 \ge \dots \ge c_n$ be the eigenvalues of $A$", r"\det A = \prod_i c_i", "p"),
        (r"$c_1, \dots, c_n$ be the eigenvalues of $A$", r"\operatorname{tr} A^3 = \sum_i c_i^3", "u"),
        (r"$c_1, \dots, c_n$ be eigenvalues of $A$", r"\operatorname{tr} A = \sum_i c_i", "u"),
        (r"$c_1, \dots, c_k$ be the eigenvalues of $A$", r"\operatorname{tr} A = \sum_i c_i", "u"),
        ("$u, v$ be the eigenvectors of $A$ with eigenvalues $a, b$", r"u \ne v", "u"),
        ("$c$ be the largest eigenvalue of $A$", r"\det(A - c I) = 0, \quad c \ge A_{11}", "pu"),
    ],
)
def test_the_eigenvalues_are_all_of_them(names, step, expected):
    assert verdicts(f"Let {names}. $$ {step} $$") == expected


def test_a_bare_property_that_recalls_a_hypothesis_hides_no_slip():
    text = r"Let $c_1, \dots, c_k > 0$. Let $u_1, \dots, u_k \in ℝ^n$ be orthonormal. By orthogonality, "
    assert verdicts(text + r"$$ \|\sum_i c_i u_i\|^2 = c_1^2 $$") == "f"


def test_a_worked_example_takes_a_name_over():
    assert verdicts("Assume $x^T x = 1$. Let $x = (1, 1)^T$. $$ x^T x = 2 = 1 $$") == "pf"


def test_a_step_without_variables_has_no_empty_counterexample():
    (step,) = check(START + "Suppose for contradiction that $a^2 < 0$. $$ 1 = 2 $$")
    assert step.reason.startswith("it is false, unless")

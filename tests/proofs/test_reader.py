"""Files as people write them. Each has its verdicts in order: p for proved, f for false and u for undecided."""

import pytest

from purepca.proofs import ReadError, check

R = r"\mathbb{R}"
AB = rf"Let $A, B \in {R}^{{d \times d}}$, $u, v \in {R}^d$ and $a, b \in {R}$. "
XS = rf"Let $x_i \in {R}^d$ for $i = 1, \dots, n$. "

READ = {
    "aligned, with reasons": (
        AB + "\n$$\n\\begin{aligned}\n(AB)^T u &= B^T A^T u && \\text{reverse the order} \\\\[4pt]\n"
        "&= B^T (A^T u) \\quad (\\text{by associativity}) \\\\\n&= B^T A^T u \\\\ &\\quad + 0 v.\n\\end{aligned}\n$$",
        "ppp",
    ),
    "rows that are apart": (AB + r"\begin{align*} a + a &= 2a \tag{1} \\ b b &= b^3 \label{x} \end{align*}", "pf"),
    "other delimiters": (r"Let \(a \in \mathbb R\). \[ a^2 \geqslant 0 \]" + "\n```math\na^2 > 0\n```\n", "pf"),
    "code and comments are not read": (AB + "\n```\n$$ a = b $$\n```\n<!-- $$ a = b $$ -->\n`$$a=b$$` $$a=a$$", "p"),
    "prose with dollars": (AB + r"It costs $5 and \$6. Let us expand $z$, as we may. $$ a = a $$", "p"),
    "a list and emphasis": (f"- **Let** $a \\in {R}$\n- *Assume* $a > 0$\n\n> $$\n> a^3 > 0\n> $$", "p"),
    "macros": (
        r"$\newcommand{\R}{\mathbb{R}} \newcommand{\norm}[1]{\lVert #1 \rVert} "
        r"\DeclareMathOperator{\tr}{tr}$ Let $u \in \R^d$. $$ \norm{u}^2 = \tr(u u^T) $$",
        "p",
    ),
    "unicode": ("Let $A ∈ ℝ^{d × d}$ and $λ ∈ ℝ$. $$ (λ A)ᵀ = λ Aᵀ $$ $$ λ² ≥ 0 $$", "pp"),
    "braces and boxes": (AB + r"$$ \underbrace{a + b}_{\text{sum}} \overset{(1)}{=} \boxed{b + a} $$", "p"),
    "a definition in a display": (AB + "Define\n\n$$ C = A^T A. $$\n\nThen\n\n$$ C^T = C $$", "p"),
    "a hypothesis in a display": (AB + "Assume that\n$$ AB = BA $$\nWe get\n$$ (A+B)^2 = A^2 + 2AB + B^2 $$", "p"),
    "a step straight after a sentence": (AB + "Assume $a > 0$\n$$ a > 1 $$", "f"),
    "a step after then": (AB + "Assume $a > 0$, then $$ a > 1 $$", "f"),
    "a display that goes on": (AB + "$$ (a + b)^2 $$ and so $$ = a^2 + 2ab + b^2 $$", "p"),
    "let as a definition": (AB + r"Let $w = Au$ and $\hat{C} := B^T B$. $$ w^T \hat C w = \|BAu\|^2 $$", "p"),
    "names with subscripts": (
        rf"Let $C_X \in {R}^{{d\times d}}$ and $\lambda_{{\max}}, w^* \in {R}$. $$ "
        rf"\lambda_{{\max}} w^* C_X = C_X {{w^*}} \lambda_{{\max}} $$",
        "p",
    ),
    "shapes in words": (
        r"Let $A$ be an $m \times n$ real matrix, $x$ a vector in $\mathbb{R}^n$ and $c$ a scalar. $$ A(cx) = cAx $$",
        "p",
    ),
    "a unit vector": (rf"Let $u \in {R}^d$ be a unit vector. $$ u^T u = 1 $$ $$ u_1 = 1 $$", "pf"),
    "is names one thing": (
        AB + "Assume $A = BB$, $B$ is symmetric and $u$ is nonzero. $$ B^T = B $$ $$ v \\ne 0 $$",
        "pf",
    ),
    "a formula is no subject": (AB + "Assume $A = BB$, $B$ is orthogonal. $$ A^T A = I $$ $$ A = I $$", "pf"),
    "nor is what stands before it": (AB + "Assume $A = 2B$, $B$ has orthonormal columns. $$ A^T A = I $$", "f"),
    "be names those alike": (rf"Let $u \in {R}^d$ and $A \in {R}^{{d \times d}}$ be symmetric. $$ A^T u = Au $$", "p"),
    "eigenvectors": (
        AB + "Assume $A$ is symmetric. Assume $u$ and $v$ are eigenvectors of $A$ "
        "with distinct eigenvalues $a$ and $b$. $$ u^T v = 0 $$",
        "p",
    ),
    "pairs of a family": (
        XS + r"Assume $x_i^T x_j = 0$ for $i \ne j$. $$ \|\sum_i x_i\|^2 = \sum_i \|x_i\|^2 $$ $$ x_i^T x_i = 0 $$",
        "pf",
    ),
    "a family in one formula": (
        rf"Let $x_i \in {R}^d, \; i = 1, \dots, n$. Assume $\sum_i x_i = 0$. $$ \sum_i \sum_j x_i^T x_j = 0 $$",
        "p",
    ),
    "a family with superscripts": (
        rf"Let $x^{{(i)}} \in {R}^d$ for $i = 1, \dots, n$. $$ \sum_i x^{{(i)T}} x^{{(i)}} \ge 0 $$".replace(
            "(i)T}", "(i)}{}^T"
        ).replace("{}^T", "^T"),
        "p",
    ),
    "columns": (XS + r"Define $X = [x_1, \dots, x_n]$. $$ X X^T = \sum_i x_i x_i^T $$ $$ X_{:,j} = x_j $$", "pp"),
    "fixed subscripts": (
        AB + r"Let $i, j \in \{1, \dots, d\}$. Assume $i \ne j$. $$ I_{ij} = 0 $$ $$ A_{ij} = 0 $$",
        "pf",
    ),
    "a range after a step": (
        AB + r"$$ (Au)_i = \sum_j A_{ij} u_j, \quad i = 1, \dots, d $$ $$ \delta_{ij} = 0 \quad \forall i \ne j $$",
        "pp",
    ),
    "every vector": (
        AB + r"Assume $x^T A x \ge 0$ for all $x \in \mathbb{R}^d$. $$ u^T B^T A B u \ge 0 $$ $$ A^T = A $$",
        "pf",
    ),
    "a quotient of dot products": (AB + r"Assume $u \ne 0$. $$ u^T A u / u^T u = \frac{u^T A u}{\|u\|^2} $$", "p"),
    "a dot product among factors": (AB + "$$ A u^T v = (u^T v) A $$", "p"),
    "bars": (AB + r"$$ ||u||^2 = u \cdot u $$ $$ ||a| - |b|| \le |a - b| $$ $$ |AB| = |A||B| $$", "ppp"),
    "one digit is an argument": (AB + r"$$ \frac12 a^23 = 1.5 a^2 $$", "p"),
    "derivatives": (
        AB + r"Define $f(u) = u^T A u$. $$ \frac{\partial f}{\partial u} = (A + A^T) u $$ "
        r"$$ \frac{d}{da} a^3 = 3a^2 $$ $$ \nabla f(v) = 2Av $$",
        "ppf",
    ),
    "a gradient ignores hypotheses": (AB + r"Assume $u^T u = 1$. $$ \nabla_u u^T u = 0 $$", "f"),
    "an implication leaves nothing behind": (AB + r"$$ a > 1 \implies a^2 > 1 $$ $$ a^2 > 1 $$", "pf"),
    "both ways": (AB + r"$$ a = b \iff a^2 = b^2 $$", "pf"),
    "a false step is not used": (AB + "$$ a = b $$ $$ a^2 = b^2 $$", "ff"),
    "a name declared again is new": (AB + rf"Assume $a > 0$. $$ a > 0 $$ Let $a \in {R}$. $$ a > 0 $$", "pf"),
    "an unknown word withholds counterexamples": (
        AB + r"Assume $A$ is stochastic. $$ A_{ij} \ge 0 $$ $$ A = A $$",
        "up",
    ),
    "positive entries are not positive numbers": (
        AB + r"Assume $A$ has positive eigenvalues. $$ \operatorname{tr} A > 0 $$",
        "u",
    ),
    "headings do not end declarations": (AB + "\n## Theorem 1\nAssume $a > 0$.\n## Next\n$$ a > 0 $$", "p"),
    "windows line ends": (AB + "\r\n$$\r\na = a\r\n$$\r\n", "p"),
    "a sum over nothing": (AB + r"$$ \sum_{i=3}^{d} 1 = d - 2 $$", "f"),
    "a range belongs to its own subscripts": (
        XS + r"Assume $x_i^T x_i = 1$ and $x_i^T x_j = 0$ for $i \ne j$. $$ x_i^T x_j = \delta_{ij} $$",
        "p",
    ),
    "a square is defined": (AB + r"Define $\sigma^2 = a^2 + 1$. $$ \sigma^2 - 1 = a^2 $$ $$ \sigma \ge 1 $$", "pp"),
    "the root of a diagonal matrix": (
        AB + r"Assume $A$ is diagonal and $A_{ii} > 0$. $$ A^{-1/2} A A^{-1/2} = I $$ $$ A^{1/2} = A $$",
        "pf",
    ),
    "a cosine ends at a vector": (AB + r"$$ \cos a \, u = (\cos a) u $$", "p"),
    "words before a name": (
        rf"Let $u \in {R}^d$ and a unit vector $v \in {R}^d$. $$ v^T v = 1 $$ $$ u^T u = 1 $$",
        "pf",
    ),
    "two columns of equations": (AB + r"\begin{align} a + a &= 2a & b + b &= 3b \end{align}", "pf"),
    "a row that starts with a sign": (AB + r"$$ a = a \\ -b = -b $$", "pp"),
    "a sum with no subscript": (AB + r"$$ \sum u_i v_i = u^T v $$", "p"),
    "a trace in plain letters": (AB + "$$ tr(AB) = tr(BA) $$", "p"),
    "a bold R": (r"Let $\mathbf{R} \in \mathbf{R}^{d \times d}$. $$ \mathbf{R}^T = \mathbf{R} $$", "f"),
    "a name in words": (AB + r"Define $\text{RSS}(u) = \|A u\|^2$. $$ \text{RSS}(v) \ge 0 $$", "p"),
    "a bracket that closes outside the words": (AB + r"$$ a = a \quad \text{(by expanding } a) $$", "p"),
    "words for an arrow": (AB + r"$$ a = b \text{ implies } a^2 = b^2 $$", "p"),
    "a fixed size": (
        rf"Let $X \in {R}^{{100 \times 3}}$. $$ \operatorname{{tr}}(X^T X) = \operatorname{{tr}}(X X^T) $$",
        "p",
    ),
}


@pytest.mark.parametrize("case", READ)
def test_verdicts(case):
    text, expected = READ[case]
    assert "".join(step.verdict[0] for step in check(text, 1 if "u" in expected else 5)) == expected


def test_a_step_is_at_the_line_of_its_relation():
    text = AB + "\n\n$$\n\\begin{aligned}\na &= a \\\\\n&= a + 0\n\\end{aligned}\n$$\n```\nx\n```\n$$ b = b $$"
    assert [step.line for step in check(text)] == [5, 6, 12]


@pytest.mark.parametrize(
    "line, complaint",
    [
        ("$$ A + u = u $$", "does not fit"),
        ("$$ u A = u $$", "cannot multiply"),
        (r"$$ u \le v $$", "a number is needed"),
        (r"$$ \frac{A}{B} = I $$", "a number is needed"),
        ("$$ z = z $$", "z is not declared"),
        ("Assume $z > 0$.", "z is not declared"),
        ("Define $C = A u + a$.", "does not fit"),
        ("$$ a / b a = b $$", "below the line"),
        (r"$$ \nabla_u (u^T v) u^T u = v $$", "derivative ends"),
        ("$$ A^{1/2} = A $$", "a number is needed"),
        (r"$$ \|A\| \ge 0 $$", "this norm"),
        (r"$$ \int a = a $$", r"cannot read \\int"),
        (r"$$ a \approx b $$", "are checked"),
        ("$$ (a = a $$", "cannot read"),
        (r"$$ \frac{a} = a $$", "cannot read"),
        ("$$ a = a", "never closed"),
        (r"\[ a = a", "never closed"),
        (r"\begin{align} a = a", "never closed"),
        (r"Let $c, ) \in \mathbb{R}$.", "brackets do not match"),
        (r"Assume $\dots, u_1$ are positive.", "dots need a term"),
        ("Assume $A$ is " + "symmetric " * 1000, "at most 3,000"),
        ("$$ a^{10000} = a $$", "up to 1000"),
        ("$$ " + "(" * 3000 + "a" + ")" * 3000 + " = a $$", "too deeply"),
        (r"Let $(c, )$ be an eigenpair of $A$ and $\{\}$. $$ c = c $$", "c is not declared"),
        ("Let $z = A u$. Now let $z = A v$.", "z is defined already"),
        ("Define $s = 1$ if $a > 0$. $$ s = 1 $$", "s is not declared: cannot read 'if a>0' on line 3"),
        ("Assume that $$ a = 0 $$ or else.", "whether the display is assumed"),
        (r"$$ a = 0 \text{ or } a = 1 $$", "'or'"),
        (r"$$ a = 2 \operatorname{Var}(b) $$", "Var is not declared"),
        (r"$$ \sum_{j \ne i} A_{ij} = \sum_j A_{ij} - A_{ii} $$", "whether the sum runs over i"),
        (r"Let $x_i \in \mathbb{R}$ for $i = 1, 3, \dots, d$.", "skip values"),
        ("## Axiom `a`. Assume $a > 0$ or $b > 0$. Then $a > 0$.", "read in full"),
        (r"Let $m \ge -2$ be an integer.", "negative integers"),
        (r"Assume $v = Au$. $$ \nabla_u v^T v = 0 $$", "varies with u"),
        ("By `no_such_theorem`, it holds.", "no theorem"),
        (r"$$ __import__('os').system('true') = 0 $$", ""),
    ],
    ids=lambda text: text[:30],
)
def test_what_cannot_be_read_names_its_line(line, complaint):
    with pytest.raises(ReadError, match=f"^line 3: .*{complaint}"):
        check(f"{AB}\n\n{line}\n")


@pytest.mark.parametrize(
    "lines, complaint",
    [
        ("\n$$ a / a = 1 $$", "line 3 divides by a"),
        ("Define $c = b / a$.\n$$ c a = b $$", "line 2 divides by a"),
        ("Assume $b / a = 0$.\n$$ b^2 \\ge 0 $$", "line 2 divides by a"),
        ("\n$$ A^{-1} A = I $$", "line 3 inverts A"),
        ("\n$$ \\sqrt{a}^2 = a $$", "line 3 takes the square root"),
        ("\n$$ \\log a^2 = \\log (a a) $$", "line 3 takes the logarithm"),
        ("\n$$ 1 / a = 0 \\implies a = 0 $$", "line 3 divides by a"),
        ("\n$$ u_2 = u_2 $$", "line 3 has u₂"),
        ("\n$$ \\nabla_u \\|u\\| = \\nabla_u \\|u\\| $$", "line 3 divides"),
        ("Assume $a > 0$ and $a < 0$.\n$$ a > 0 $$", "contradict"),
        ("Assume $u^T u = -1$.\n$$ u^T u < 0 $$", "contradict"),
    ],
)
def test_what_may_have_no_value_is_not_proved(lines, complaint):
    (step,) = check(f"{AB}\n{lines}", 1)
    assert step.verdict == "undecided" and complaint in step.reason


def test_a_step_has_a_time_limit():
    (step,) = check(AB + r"$$ (a + b + u^T v + \det A)^{900} \ge -a^2 - 1 $$", 0.2)
    assert step.verdict == "undecided" and "in time" in step.reason

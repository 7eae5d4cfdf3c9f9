"""The English that is known to say nothing of a value, and the words that change what a sentence asserts.

Each list is a regular expression for one word or phrase of a `Phrase`. A word that is missing from ROLE or PLAIN
makes the checker more careful, and never less.
"""

from __future__ import annotations

import re


def _any_of(words: str, endings: str = "") -> str:
    """In `words`, an underscore joins the words of a phrase."""
    return f"(?:{'|'.join(sorted(words.split(), key=len, reverse=True)).replace('_', ' ')}){endings}"


# These can deny, weaken or qualify what stands beside them, so no phrase is skipped that has one.
LOGICAL = _any_of(
    r"""not no never neither nor or either unless except some exists? if iff only almost nearly approximately
    roughly whether but instead possibly perhaps may might need cannot fails? false wrong without most least
    otherwise when whenever provided until blocks? implies respect up_to as_long so_long so_far respectively
    \w+n't"""
)
VERB = _any_of("let define assume suppose set write put take fix consider choose denote")
ARTICLE = _any_of("a an the any each every all both two three another our its their")
IDLE = _any_of(
    """also too here now further furthermore moreover finally throughout again in_addition as_well as_before
    as_above as_usual from_now_on for_simplicity for_now for_the_moment in_what_follows wlog"""
)

# What a thing is used for, as in 'the design matrix'. It may have any value.
ROLE = _any_of(
    """matrix matrices vector column row array table element entry entries value real valued arbitrary given
    fixed other second general generic rectangular known unknown observed raw new test training data dataset
    design sample point observation measurement example feature response target label coefficient weight
    parameter hyperparameter direction candidate variable predictor regressor covariate input output outcome
    intercept slope bias offset shift multiplier lagrange step size rate learning model linear regression ridge
    regulari[sz]ation penalty tuning strength noise perturbation dimension query system equation constraint
    condition population corresponding associated original initial current underlying free finite dependent
    explanatory relation identity (?:in)?equality small large famil(?:y|ies) set list""",
    "s?",
)

# The words with which people say what they do to a formula.
FUNCTION = _any_of(
    """note a an the of to in into on onto by from with at as for over under through across along between inside outside
    out off up down back and also both each every all any its their our own it this that these those we us you one's
    let let's 's now next first second third last finally again once twice then here there above below just simply
    directly together very more other such what how which will can do does so th"""
)
PLAIN = _any_of(
    r"""small large big typical often much add subtract multipl(?:y|ie) (?:pre|post)multipl(?:y|ie) pre post divid
    expand simplif(?:y|ie) substitut plug insert replac rewrit rewritten writ written rearrang reorder regroup group
    collect gather combin cancel factor factori[sz] distribut pull mov bring split break swap(?:p)? exchang
    interchang switch revers flip(?:p)? cycl appl(?:y|ie) us tak comput calculat evaluat deriv differentiat transpos
    invert squar sum(?:m)? averag project rebuild reconstruct transform map(?:p)? solv isolat eliminat complet
    compar check verif(?:y|ie) prov show see look find found get getting got obtain giv given yield lead leav becom
    read arriv reach follow start begin(?:n)? continu proceed repeat recall notic observ remember express expression
    turn put(?:t)? drop(?:p)? keep treat work act hit(?:t)? dot call denot nam measur captur explain control depend
    involv contain appear occur bound estimat fit(?:t)? predict want need try go come mak know hav has be is are was
    were been easy easi clear obviou similar likewis convenience simplicity simple short usual standard familiar
    useful important key main whole full previou earlier side left right hand term cross middle remaining part piece
    half bracket parenthes[ie] numerator denominator formula identit(?:y|ie) inequalit(?:y|ie) definition
    propert(?:y|ie) rule law chain lemma theorem result fact proof claim lecture exercise problem question section
    line case way time idea trick mistake slip careful order sign product inner outer difference quotient ratio
    fraction power root trace determinant inverse norm length distance angle frobenius euclidean absolute quadratic
    form expansion derivative partial gradient hessian jacobian respect function objective loss cost error residual
    lagrangian rayleigh cauchy schwarz triangle pythagora pythagorean linearity cyclic cyclicity associativity
    distributivity algebra multiplication addition index indices mean variance covariance scatter gram correlation
    deviation projection reconstruction component score coordinate estimator prediction hat leastsquares ols pca
    principal total empirical space span subspace ax[ie]s basis scalar number constant ones zeros about rid sure
    think thought interest geometric(?:al)? algebraic(?:al)? intuitive explicit combination quantit(?:y|ie)
    contribution effect role meaning interpretation picture goal aim task i i'm wlog minimi[sz] maximi[sz]
    optimi[sz] introduc consider stud(?:y|ie) examin analy[sz] ignor forget attach append pair absorb extract reduc
    convert recover rais carr(?:y|ie) hold happen mean remain stay say tell allow centering centring reflection
    householder pseudoinverse pseudo tangent share summation""",
    "(?:e|e?s|e?d|ing|ly)?",
)
_PLAIN = re.compile(rf"{ROLE}|{FUNCTION}|{PLAIN}|[,;:().]|[EDS]\d+")
_ROLE = re.compile(
    rf"{ROLE}|{FUNCTION}|whose|is|are|be|denotes?|containing|numbers?|scalars?|constants?|one|per|[,;:().]|[EDS]\d+"
)


def is_plain(text: str) -> bool:
    return all(map(_PLAIN.fullmatch, text.split()))


def names_a_role(text: str) -> bool:
    return all(map(_ROLE.fullmatch, text.split()))

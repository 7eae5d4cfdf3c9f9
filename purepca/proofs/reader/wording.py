"""Which English makes a formula or a property a plain hypothesis.

Only known turns of phrase do. Any other could make it a claim, a condition or a property of something else: "which
gives", "as long as" and "similar to a diagonal matrix" assume nothing.
"""

from __future__ import annotations

import re

WEAKENING = re.compile(
    r"\b(not|no|never|neither|nor|or|either|unless|except|some|exists?|if|only|almost|nearly|approximately|roughly"
    r"|whether|non(?=[- ](?!zero|neg|sing))|\w+n't|but|instead|one of|possibly|perhaps|may|might|need|cannot|fails?"
    r"|false|without|most|least one)\b(?! necessarily)"
)
HARMLESS = re.compile(
    "an?|the|be|is|are|and|also|both|that|such|with|of|in|to|as|its|their|it|they|this|these|those|we|us|now|then|there"
    "|further(more)?|moreover|finally|first|second|third|next|last|again|too|any|all|each|every|arbitrary|given|fixed"
    "|real|valued|general|denotes?|has|have|holds?|satisf(y|ies|ying)|which|where|so|by|on|here|throughout|from|for"
    "|matrix|matrices|entry|entries|data|design|square|rectangular|two|three|another|other|respectively|let|assume"
    "|suppose|define|normal equations?|least|squares|solves?|i.e|addition|(vector|scalar|number|constant|column|element"
    "|sample|point|observation|feature|response|target|label|coefficient|parameter|direction|size|dimension|length"
    "|shape|variable|value|equation|solution|real|predictor|input|output|outcome|covariate|regressor|intercept|slope"
    "|multiplier|step|rate|model)s?|lagrange|learning|training|ridge|regulari[sz]ation|penalty|strength|noise"
)
CONSEQUENCE = re.compile(
    r"([,;] *|^\W*)so\b(?! (is|are)\b)|\b(then|hence|thus|therefore|consequently|it follows|show|prove"
    r"|which (gives|implies|means|yields)|we (want|get|obtain|claim|find|see)|check|verify|deduce|conclude)\b",
    re.IGNORECASE,
)
LIKEWISE = re.compile(r"\b(so|as) (is|are|has|have|do|does)\b|\b(is|are) too\b")
_NAMING = re.compile("covariance|correlation|gram|scatter|weight|eigen(vector|value)s?")  # these can only add
_OF_ALL = "(orthonormal|(?:linearly )?independent)"
_FOLLOWING = re.compile(
    r"\s*($|[,;:()*_]|(and|with|where|such|holds?|i\.e|here|too|throughout|from now|in addition"
    r"|as (well|before|above)|for (all|each|every|any|an? (unit |nonzero )?(vector|scalar|number)))\b)"
)
_POSSESSED = re.compile("columns|rows|rank|length|norm")


def introduces(words: str) -> bool:
    """Whether the relation after these words is assumed."""
    clause = re.split(r"[,;(]|\band\b", words)[-1]
    joins = re.search(
        r"\b(with|where|(such|so) that|satisf\w+|for( all| each| every| any)?|when(ever)?|eigenvalues?)\W*$", clause
    )
    return bool(joins) or all(map(HARMLESS.fullmatch, re.findall(r"normal equations?|i\.e|\w+", clause)))


def lets_stand(words: str) -> bool:
    """Whether the relation before these words is still assumed, and as it is written."""
    return bool(_FOLLOWING.match(words))


def plainer(words: str) -> str:
    """In lower case, and without the phrases that say nothing."""
    words = re.sub(rf"whose (rows|columns) are {_OF_ALL}", r"with \2 \1", words.lower())
    return re.sub(r"not necessarily \w+|whose (rows|columns) are (the )?(sample|observation|feature)s\b", "", words)


def about_subject(lead: str, words: str) -> tuple[str, str]:
    """The words before and after a name. In 'the square of $A$ is diagonal' they are marked as not about it."""
    part = re.search(r"\bthe (rows|columns) of\s*$", lead)
    if part and (found := re.match(rf"\s*(?:are|be) {_OF_ALL}", words)):
        return lead[: part.start()], f" has {found[1]} {part[1]}{words[found.end() :]}"
    if part and part[1] == "columns" and re.match(r"\s*(are|be) cent", words):
        return lead[: part.start()], words
    is_other = not introduces(lead) or re.search(r"\b(of|to|by|from|on)\s*$", lead)
    return lead, " of" + words if is_other and re.match(r"\s*(is|are|be|has|have)\b", words) else words


def applies(phrase: str, before: str, after: str) -> bool:
    """Whether a property is one of the subject itself. The words around it are given without other properties."""
    is_possessed = _POSSESSED.search(phrase)
    before = re.sub(r"\bof\s*$", "", before) if is_possessed else before
    nearby = re.findall(r"\w+", before + " " + re.split(r"[,;(]|\b(?:and|with|of|that|such|where|which)\b", after)[0])
    return (
        all(HARMLESS.fullmatch(word) or _NAMING.fullmatch(word) for word in nearby)
        and not re.match(r"\s*(in|on|for(?! all| each| every))\s+\w", after)
        and not re.search(r"\b(of|to(?! be)|from|by|as|on|its|their|entr\w+|elements?|columns|eigenvalues)\b", before)
        and bool(is_possessed or not re.search(r"\b(has|have|with)\b", re.split(r"\b(?:is|are|be)\b", before)[-1]))
    )

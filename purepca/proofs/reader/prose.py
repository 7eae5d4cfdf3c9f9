"""What prose may say of the declared names. It may be a hypothesis or a claim, so it is never assumed.

A clause that the grammar of hypotheses reads is kept as facts, for counterexamples to meet. Any other clause casts
doubt on the names in it, unless each is only the object of plain words, as in 'multiply both sides by A'.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from .hypotheses import declared
from .names import Names, as_name
from .phrases import TAG, Phrase
from .properties import ADJECTIVES, POSSESSIONS
from .subjects import Remark
from .tokens import texts
from .vocabulary import FUNCTION, LOGICAL, ROLE, is_plain

CONSEQUENCE = r"so(?! is| are| do| has| have| that| long)|then|hence|thus|therefore|consequently|it follows"
_GROUNDS = r"since|because|using|use[ds]?|by|recall(?:ing)?|given|as(?= (?:the \w+ )?[A-Z]\d+ (?:is|are|has)| [QR]\d)"
_CLAIM = (
    rf"{CONSEQUENCE}|show|prove|check|verify|deduce|conclude|claim|goal|whether|see if|want|wish|hope|tempting|mistake"
    "|gives?|yields?|implies|means|becomes|we (?:get|obtain|find|see|arrive)"
)
_PROPERTY = "|".join(each for each in [*ADJECTIVES, *POSSESSIONS] if not re.search("square|identity|gram", each))
_BREAK = re.compile(  # before a clause; a comma in a list of names or of properties starts none
    rf"(?<!\S)(?=(?:{_GROUNDS}|{_CLAIM}|[;:]|(?<!see )if|where|but|while|we|so that) "
    rf"|[,(] (?!(?:and )?E\d|{_PROPERTY}|which|with|whose|an? ))"
)
_OPENER = re.compile(
    rf"(?:(?:[,;:(]|{_GROUNDS}|and|but|if|where|while|here|now|also|so(?! is| are| do| ha)|that is|that|the fact|we"
    r"|know|have|note|notice|remember|observe|of course|take|choose|pick|assum\w+|suppos\w+|ie|meaning|may|can) )*"
)
_HEDGE = re.compile(r"\b(?:need not|not (?:assum|requir|need)\w*|in general|nothing is|may not|do not commute) ")
_CHOICE = re.compile(r"\b(?:assum|suppos|choos|chose|pick|restrict|requir|wlog|impos|only consider|throughout)\w* ")
_QUALITY = re.compile(  # with one of these, even plain words say something of a value
    rf"(?<!\S)(?:{_PROPERTY}|(?:ortho|normali|standardi|whiten|eigen|commut|optim(?:al|um)|sort|symmetr)\w*"
    r"|m(?:in|ax)imi[sz]e[sr]s?|cent(?:er|re)s?|cente?ring(?= the| E)|(?:is|gives?) the identity|scaled?|one|equals?"
    r"|same|so (?:is|are|do|does|has|have)|too|parallel|lies?|[=<>≤≥≠]|\d+) "
)
_UNNAMED = re.compile(  # what may refer to a name
    r"\b(?:(?:the|our|this|these|all|both|work with) (?:\w+ )?"
    r"(?:data|matri(?:x|ces)|vectors?|columns|rows|samples|features|entries|weights|points|eigenv\w+|directions|axes)"
    r"|its \w+|their \w+|they|them|everything|it(?= is| has)|case|holds?|valid|true) "
)
_HARMLESS_VERB = (
    "gives?|yields?|leads?|appears?|occurs?|cancels?|depends?|does not depend|controls?|factors?|drops?|comes?|moves?"
    "|can be (?:pulled|moved|factored|taken|cancell?ed|dropped)|is called|we|th|times|itself|terms?"
)
IMPOSING = re.compile(  # the display after these is a condition that its writer sets, and no consequence
    r"\b(?:(?:set|equat|put)\w* (?:\S+ ){0,12}(?:zero|0)|(?:gradient|derivative)s? (?:\S+ ){0,12}(?:vanish\w*|zero)"
    r"|at (?:a|an|the) (?:\w+ )?(?:minim|maxim|optim|stationary|critical|solution)\w*|stationarity|subject to"
    r"|(?:first order|optimality) conditions?|(?:constraint|model|equations) (?:is|are|reads?)) "
)


def remarks(phrase: Phrase, names: Names) -> Iterator[Remark]:
    for text in _asserted(phrase.text):
        clause = phrase.part(_OPENER.sub("", text, 1))
        named = [
            tag for tag in re.findall(TAG, clause.text) if tag[0] in "EMQRC" and names.mentioned(phrase.formulas[tag])
        ]
        if not named:
            if _is_about_all(text):
                yield Remark(phrase.line, (), names.everything(), f"'{clause}'")
        elif _only_describes(clause, named, names):
            continue
        elif (stated := _stated(clause, names)) is not None:
            yield from stated
        else:
            yield from _mentions(clause, named, names)


def _asserted(text: str) -> Iterator[str]:
    """The clauses, without those that are concluded or asked. What follows 'since …,' is concluded."""
    is_claim = is_ground = False
    for clause in _BREAK.split(text):
        if re.match(rf"(?:{_GROUNDS}) ", clause):
            is_claim, is_ground = False, clause.startswith(("since", "because", "as "))
        elif re.match(rf"(?:{_CLAIM}) ", clause) or is_ground and not re.match(r"\(|, and ", clause):
            is_claim = True
        if not _HEDGE.search(clause) and (not is_claim or _CHOICE.search(clause) or re.match("where|we take", clause)):
            yield clause


def _stated(clause: Phrase, names: Names) -> list[Remark] | None:
    try:
        found, asides = declared(clause, "if", names.inner())
    except (ValueError, RecursionError):
        return None
    if found.variables or asides:
        return None
    return [Remark(clause.line, found.facts), *found.remarks] if found.facts else found.remarks


def _only_describes(clause: Phrase, named: list[str], names: Names) -> bool:
    """As 'H projects y onto the columns of X' does if H is defined, and as 'the gradient of xᵀA x is' does."""
    if not is_plain(clause.text) or _QUALITY.search(clause.text):
        return False
    first, before = clause.formulas[named[0]], clause.text.split(f"{named[0]} ")[0]
    name = as_name(first)
    if name and (name.spelt in names.functions or names.is_defined(name.spelt) or names.is_defined(name.stem)):
        return True
    return len(named) == 1 and (before.endswith(" of ") or not name and "," not in texts(first))


def _mentions(clause: Phrase, named: list[str], names: Names) -> Iterator[Remark]:
    """A relation is kept as a fact. A name is in doubt if it is a subject, or is beside a word that is not plain."""
    if IMPOSING.search(clause.text) and not clause.tagged("MQR"):
        return
    doubted = []
    for tag in named:
        if tag[0] == "E":
            is_size = all(x.op == "size" for x in names.mentioned(clause.formulas[tag]))
            is_open = _is_spoken_of(clause.text, tag, is_size)
        else:
            stated = _stated(clause.part(f"{tag} "), names)
            is_open = stated is None or bool(re.search(rf"\b{LOGICAL} ", clause.text))
            yield from stated or ()
        doubted += [clause.formulas[tag]] * is_open
    if doubted:
        yield Remark(clause.line, (), names.mentioned(*doubted), f"'{clause}'")


def _is_spoken_of(text: str, tag: str, is_size: bool) -> bool:
    before, after = text.split(f"{tag} ", 1)
    if is_size:  # as in 'the n samples'
        return after.startswith(("is ", "are ", "has ", "must "))
    if re.match(_HARMLESS_VERB, after):
        after = ""
    is_subject = re.match(rf"(?!{FUNCTION} |{TAG})\w|to be |[,(] an? ", after)
    neighbours = " ".join(_content(before)[-1:] + _content(after)[:1])
    return bool(is_subject or _QUALITY.search(text) or not is_plain(neighbours))


def _content(text: str) -> list[str]:
    return [word for word in text.split() if not re.fullmatch(rf"{FUNCTION}|{ROLE}|{TAG}|\W", word)]


def _is_about_all(text: str) -> bool:
    """Whether a clause with no name, such as 'the data are centred', may speak of any."""
    if _CHOICE.search(text):
        return not is_plain(_CHOICE.sub("", text))
    subject = _UNNAMED.search(text)
    if not subject or IMPOSING.search(text):
        return False
    is_described = re.match(r"(?:is|are|has|have) ", text[subject.end() :]) and subject[0] != "it "
    return bool(_QUALITY.search(text) or is_described and not is_plain(text[subject.end() :]))

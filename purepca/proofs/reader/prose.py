"""What prose may say of the declared names. It may be a hypothesis or a claim, so it is never assumed.

A relation or a known property is kept as a fact, for counterexamples to meet. A clause that says anything else of a
variable, with it as its subject or under an unknown noun, casts doubt on it. To be an object, as in 'multiply both
sides by A', says nothing.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial

from .declarations import existing
from .expressions import Reader
from .hypotheses import declared
from .names import Names, arity, as_name
from .phrases import TAG, Phrase
from .properties import ADJECTIVES, POSSESSIONS
from .subjects import Remark
from .tokens import Formula, Token, joined, texts
from .vocabulary import ARTICLE, FUNCTION, LOGICAL, ROLE, is_plain, names_a_role

CONSEQUENCE = r"so(?! is| are| do| has| have| that| long)|then|hence|thus|therefore|consequently|it follows"
_GROUNDS = r"since|because|using|use[ds]?|by(?! E)|recall(?:ing)?|given|as(?= (?:the \w+ )?E\d+ (?:are|\w+s) | [QR]\d)"
_CLAIM = (
    rf"{CONSEQUENCE}|show|prove|check|verify|deduce|conclude|claim|goal|whether|see if|want|wish|hope|tempting|mistake"
    "|gives?|yields?|implies|means|becomes|we (?:get|obtain|find|see|arrive)"
)
_PROPERTY = re.compile(  # but not 'the diagonal entries', 'the square' or 'two different ways'
    r"(?<!\S)(?!square|identity|covariance|gram|scatter|different|diagonal (?!matri|E)|zero (?!mean|col))"
    rf"(?:(?P<had>{'|'.join(POSSESSIONS)})|{'|'.join(ADJECTIVES)}) "
)
_BARE_PROPERTY = re.compile(rf"(?:(?:{FUNCTION}|after|[,;:(]) )*{_PROPERTY.pattern}\W*")  # 'by symmetry'
_CONSTRAINT = re.compile(  # these say something of a value, but no formula is known for it
    r"(?<!\S)(?:(?:standardi[sz]|whiten|sort|(?:re)?scal)(?:ed|e?|ing)(?= (?:the \w+ )?(?:of )?E| the data|\W*$)"
    r"|m(?:in|ax)imi[sz]e[sr]s?|parallel|so (?:is|are|do|ha)\w*"
    r"|(?:is|are|gives?|equals?|to|be) (?:the identity|one|1|the same|equal)|[=<>≤≥≠]) "
)
_BREAK = re.compile(  # before a clause; a comma in a list of names or of properties starts none
    rf"(?<!\S)(?=(?:{_GROUNDS}|{_CLAIM}|[;:]|(?<!see )if|where|but|while|we|so that) "
    rf"|[,(] (?!(?:and )?E\d|{'|'.join(ADJECTIVES)}|which|with|whose|an? ))"
)
_OPENER = re.compile(
    rf"(?:(?:[,;:(]|{_GROUNDS}|and|but|if|where|while|here|now|also|so(?! is| are| do| ha)|that is|that|the fact|we"
    r"|know|have|note|notice|remember|observe|of course|take|choose|pick|assum\w+|suppos\w+|ie|meaning|may|can) )*"
)
_HEDGE = re.compile(
    r"\b(?:need not|not (?:assum|requir|need)\w*|in general|nothing is|may not|do not commute|should|no matter) "
)
_CHOICE = re.compile(r"\b(?:assum|suppos|choos|chose|pick|restrict|requir|wlog|impos|only consider|throughout)\w* ")
_UNNAMED = re.compile(  # what may refer to a name
    r"\b(?:(?:the|our|this|these|all|both|work with) (?:\w+ )?"
    r"(?:data|matri(?:x|ces)|vectors?|columns|rows|samples|features|entries|weights|points|eigenv\w+|directions|axes)"
    r"|its \w+|their \w+|they|them|everything|it(?= is| has)|case|holds?|valid|true) "
)
_BEFORE_SUBJECT = re.compile(rf"(?:^(?:{ARTICLE} (?:\w+ ){{0,2}})?|(?:,|\b(?:that|of|and|with)) (?:the \w+ )?)$")
_AFTER_SUBJECT = re.compile(  # a verb that may say something of its value
    rf"(?:(?:, |and )+{TAG} )*(?!{FUNCTION} |{TAG}|(?:give|yield|lead|appear|occur|cancel|depend|control|factor|drop"
    r"|come|move|make|time|term)s? |does not depend|can be (?:pulled|moved|factored|taken|dropped)|is called|itself)\w"
)
_IMPOSING = re.compile(
    r"\b(?:(?:set|equat|put)\w* (?:\S+ ){0,12}(?:zero|0)|(?:gradient|derivative)s? (?:\S+ ){0,12}(?:vanish\w*|zero)"
    r"|at (?:a|an|the) (?:\w+ )?(?:minim|maxim|optim|stationary|critical|solution)\w*|stationarity|subject to"
    r"|(?:first order|optimality) conditions?|(?:constraint|model|equations?|system) (?:is|are|reads?)"
    r"|(?:if|when|solve|require|impose|such that|constraints?|system|eigen\w+ (?:problem|equation))(?= \W*$)) "
)


def remarks(phrase: Phrase, names: Names) -> Iterator[Remark]:
    for text in _asserted(phrase.text):
        clause = phrase.part(_OPENER.sub("", text, 1))
        named = [tag for tag in re.findall(r"[CEMQR]\d+", clause.text) if names.mentioned(phrase.formulas[tag])]
        stated = _stated(clause, names) if named else None
        if stated is not None and not any(remark.doubted for remark in stated):
            yield from stated
        elif imposes(phrase.part(text)):
            continue
        elif named:
            yield from _of_named(clause, named, names)
            if _CHOICE.search(text) and clause.tagged("E") and not is_plain(clause.text):
                yield _doubt(clause, names, clause.tagged("E"))
        elif _CHOICE.search(text) or _UNNAMED.search(text) or _BARE_PROPERTY.fullmatch(text):
            yield from _of_unnamed(clause, bool(_CHOICE.search(text)), names)


def imposes(phrase: Phrase) -> bool:
    """Whether it sets a condition, such as a zero gradient, and leaves a display to say it."""
    return bool(_IMPOSING.search(phrase.text)) and not phrase.tagged("MQR")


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
    """What the grammar of hypotheses makes of it, if anything."""
    try:
        found, asides = declared(clause, "if", names.inner())
    except (ValueError, RecursionError):
        return None
    if found.variables or asides:
        return None
    return [Remark(clause.line, found.facts), *found.remarks] if found.facts else found.remarks


def _doubt(clause: Phrase, names: Names, formulas: Sequence[Formula]) -> Remark:
    return Remark(clause.line, (), names.mentioned(*formulas), f"'{clause}'")


def _of_named(clause: Phrase, named: list[str], names: Names) -> Iterator[Remark]:
    things = [clause.formulas[tag] for tag in named if tag[0] == "E"]
    first = as_name(clause.formulas[named[0]])
    is_definition = first and names.is_defined(first.spelt) and f"{named[0]} is " in clause.text  # it says what it is
    for tag in named:
        is_open: object
        if tag[0] == "E":
            is_open = _CONSTRAINT.search(clause.text) or not is_definition and _is_spoken_of(clause, tag, names)
        else:
            stated = _stated(clause.part(f"{tag} "), names)
            is_open = stated is None or re.search(rf"\b{LOGICAL} ", clause.text)
            yield from stated or ()
        if is_open:
            yield _doubt(clause, names, [clause.formulas[tag]])
    yield from _properties(clause, things, names)


def _is_spoken_of(clause: Phrase, tag: str, names: Names) -> bool:
    (before, after), formula = clause.text.split(f"{tag} ", 1), clause.formulas[tag]
    name = as_name(formula)
    if all(x.op == "size" for x in names.mentioned(formula)):  # as in 'the n samples'
        return after.startswith(("is ", "are ", "has ", "must ")) and not is_plain(after)
    if name and (name.spelt in names.functions or names.is_defined(name.spelt) or names.is_defined(name.stem)):
        return bool(re.match(r"(?:has|have|vanish\w*|is zero) ", after))  # its definition says what it is
    if _BEFORE_SUBJECT.search(before) and _AFTER_SUBJECT.match(after):  # but not 'the gradient of xᵀA x is …'
        is_bare = (name or "," in texts(formula)) and not before.endswith(" of ")
        return bool(is_bare or re.search(TAG, after) or not is_plain(after))
    noun = re.search(rf"\b(?:{ARTICLE}|some) (\w+) (?:{ROLE} )*$|\b(?:some|eigenv\w+) $", before)  # 'the rotation A'
    complement = re.match(r"(?:as|to be|[,(] an?) (.*)", after)  # 'A, a rotation'
    return bool(
        name and (noun and not names_a_role(noun[1] or "some") or complement and not names_a_role(complement[1]))
    )


def _of_unnamed(clause: Phrase, is_choice: bool, names: Names) -> Iterator[Remark]:
    """'The data are centred' may speak of any variable."""
    variables = {name: x for name, x in names.meanings.items() if x.op == "variable"}
    things = [[Token(text, clause.line) for text in (name, *"_i" * (arity(x) == 1))] for name, x in variables.items()]
    rest = _PROPERTY.sub("", _CHOICE.sub("", clause.text))
    is_described = is_choice or re.match(rf"{_UNNAMED.pattern}(?<!\bit )(?:is|are|has|have) ", rest)
    if _CONSTRAINT.search(rest) or is_described and not is_plain(rest):
        yield _doubt(clause, names, things)
    else:
        yield from _properties(clause, things, names)


def _properties(clause: Phrase, things: list[Formula], names: Names) -> Iterator[Remark]:
    """Each property in a clause, of whichever things it fits, alone or together; unless it recalls a hypothesis."""
    if not things or not _PROPERTY.search(clause.text):
        return
    shapes = [x and x.shape for x in map(partial(existing, Reader(names)), things)]
    groups = [[thing for thing, own in zip(things, shapes) if own == shape] for shape in set(shapes)]
    subjects = things + [joined(group, ",") for group in groups if group[1:]]
    for found in _PROPERTY.finditer(clause.text):
        text = f"E0 {'has' if found['had'] else 'is'} {found[0]}"
        tried = (_stated(Phrase(text, {"E0": subject}, clause.line), names) for subject in subjects)
        fitting = [remark for stated in tried for remark in stated or () if remark.facts]
        is_of_part = re.search(r"\b(?:rows|eigenvalues|entries) ", clause.text) and not found["had"]
        if not fitting or is_of_part:
            yield _doubt(clause, names, things)
        elif clause.tagged("E") or not any(str(each.facts[0]) in map(str, names.assumed) for each in fitting):
            yield from fitting

"""What a parsed sentence declares and assumes, and what it leaves open."""

from __future__ import annotations

import contextlib
import itertools
import re
from functools import reduce
from operator import mul

from ..kernel import build, terms
from ..kernel.terms import SCALAR, Fact, Term, inside, substituted, term
from .declarations import Space, existing, space_of
from .descriptions import Clause, Quality, Unread
from .grammar import parse
from .names import Names, as_name
from .operations import is_vector
from .phrases import Phrase
from .properties import ADJECTIVES, POSSESSIONS, RELATIVES, eigenpairs
from .ranges import Ranges
from .subjects import Declared, Remark, Subjects
from .tokens import RELATIONS, joined, split, texts
from .vocabulary import names_a_role

# A definition says all that its name is, so the words that name it are for people. But these speak of its factors.
_DECOMPOSITION = re.compile(r"svd|decompos|factori[sz]|diagonali[sz]|eigen|singular|cholesky")


def declared(phrase: Phrase, verb: str, names: Names) -> tuple[Declared, list[Phrase]]:
    """All of a sentence, and its asides; or else nothing: if this raises, the names are as they were."""
    waiting, asides = parse(phrase, verb)
    result, current = Declared(), names
    while waiting:  # a clause may use what a later one declares, as in 'y = A x, where x ∈ ℝⁿ'
        failed = []
        for clause in waiting:
            try:
                current, found = _Meaning(current.inner(), phrase).of(clause)
            except ValueError as error:
                failed.append((clause, error))
            else:
                result.facts += found.facts
                result.remarks += found.remarks
                result.variables += found.variables
        if len(failed) == len(waiting):
            raise next((error for _, error in failed if isinstance(error, Unread)), failed[0][1])
        waiting = [clause for clause, _ in failed]
    names.adopt(current)
    names.assumed += result.facts
    return result, asides


def salvage(phrase: Phrase, verb: str, names: Names, reason: str) -> None:
    """Of a sentence that is not read, keep the shapes of its names. What it seems to define is lost."""
    for tag in re.findall(r"[EMQR]\d+", phrase.text):
        formula = phrase.formulas[tag]
        if name := as_name(split(formula, ",", "∈", *RELATIONS)[0]):
            names.lost[name.stem] = reason
            if tag[0] == "Q" and verb in ("let", "define") and names.is_defined(name.spelt):
                names.meanings.pop(name.spelt)
        with contextlib.suppress(ValueError):
            if tag[0] in "MR":
                names.adopt(_Meaning(names.inner(), phrase).of(Clause(verb, [formula], ranges=phrase.tagged("G")))[0])


class _Meaning(Subjects):
    def of(self, clause: Clause) -> tuple[Names, Declared]:
        if clause.ranges:
            ranges = Ranges(self.scope, joined(clause.ranges, ","))
            self.guard = ranges.guard
            self.names.usual |= {
                name: i.args[1:3] for name, i in ranges.bound.items() if i not in self.scope.provisional
            }
        every = self._every(clause) if clause.every else None
        self._describe(clause, [self.read(clause, formula, self._implied(clause)) for formula in clause.subjects])
        if clause.is_named and not self.is_definition and not names_a_role(clause.unknown[0]):
            raise Unread(f"'{self.phrase.part(clause.unknown[0])}'")
        if every and (self.result.facts or not any(every in f.parameters for f in self.names.functions.values())):
            self.result.facts = _definite(self.result.facts, every, clause)
        return self.names, self.result

    def _every(self, clause: Clause) -> Term:
        """The x of 'for all x ≠ 0', which hides any other x."""
        head, *space = split(clause.every[0], "∈")
        name = as_name(split(head, "≠")[0])
        old = self.names.meanings.get(name.spelt) if name else None
        shape = space_of(self.scope, space[0]).shape if space else old.shape if old and old.op == "variable" else None
        if not name or not shape:
            raise Unread(f"'for {''.join(texts(head))}' (it is no range of subscripts)")
        return self.scope.local.setdefault(name.spelt, build.family(name.spelt, *shape, serial=next(terms.serials)))

    def _implied(self, clause: Clause) -> Space | None:
        """What has a sign is a number, and an eigenvector or a column takes its shape from the matrix after it."""
        for quality in clause.qualities:
            if quality.text.endswith(("positive ", "negative ")) and "matri" not in self.phrase.text:
                return Space()
            matrix = quality.other and existing(self.scope, quality.other.subjects[0])
            if matrix and re.search("eigen|columns of|rows of", quality.word):
                rows = 1 if "eigenvalue" in quality.word else matrix.shape[quality.word == "rows of"]
                return Space((rows, 1))
        return None

    def _describe(self, clause: Clause, groups: list[list[Term]]) -> None:
        """Words belong to the last formula, and to those like it before it. Of any others they are only a remark."""
        line, last = self.phrase.line, groups[-1]
        alike = itertools.takewhile(lambda xs: xs and last and _kind(xs[0]) == _kind(last[0]), groups[::-1])
        sure = [x for xs in list(alike)[::-1] for x in xs] if clause.is_plural else last
        is_naming = self.is_definition and clause.article == "the"
        for quality in () if is_naming else clause.qualities:
            try:
                facts = self._facts(quality, sure)
            except ValueError as error:
                self._doubt(clause, quality.text, f" ({error})")
                continue
            if self.is_definition and clause.article:  # 'C = XᵀX, a symmetric matrix' is a claim
                self.result.remarks.append(Remark(line, facts))
            else:
                self.result.facts += facts
                self.names.diagonal |= set(sure if quality.word == "diagonal" else ())
            if "covariance" in quality.word and clause.article == "the" and self.names.everything() - {*sure}:
                self._doubt(clause, f"the {quality.text}matrix")  # of what?
            if _lists_all(clause, quality):
                self._doubt(clause, quality.text)
            for x in (x for xs in groups for x in xs if x not in sure):
                with contextlib.suppress(ValueError):
                    self.result.remarks.append(Remark(line, self._facts(quality, [x])))
        for text in clause.unknown:
            is_about_sizes = all(x.op == "size" for x in self.names.mentioned(*self.phrase.part(text).tagged()))
            is_label = is_naming or self.is_definition and text.startswith((",", "("))
            if _DECOMPOSITION.search(text) if is_label else not (names_a_role(text) and is_about_sizes):
                self._doubt(clause, text)

    def _doubt(self, clause: Clause, text: str, why: str = "") -> None:
        words = self.phrase.part(text)
        doubted = self.names.mentioned(*clause.subjects, *words.tagged())
        self.result.remarks.append(Remark(self.phrase.line, (), doubted, f"'{words}'{why}"))

    def _facts(self, quality: Quality, subjects: list[Term]) -> list[Fact]:
        if not subjects:
            raise ValueError("it has no subject")
        if not quality.other:
            ranged = self.scope.ranges([i for x in subjects for i in x.free if i not in self.guard.free], *subjects)
            meaning = ADJECTIVES.get(quality.word) or POSSESSIONS[quality.word]
            return self.resolved(meaning([substituted(x, ranged) for x in subjects]))
        rows = {"columns": subjects[0].shape[0], "rows": subjects[0].shape[1]}.get(quality.word)
        others = self.read(quality.other, quality.other.subjects[0], Space((rows, 1)) if rows else None)
        if not quality.partner:
            return self.resolved(RELATIVES[quality.word](subjects, others))
        are_values = quality.word == "eigenvalue"
        space = Space((others[0].shape[0], 1)) if are_values else Space()
        partners = self.read(quality.partner, quality.partner.subjects[0], space)
        self._describe(quality.partner, [partners])
        vectors, values = (partners, subjects) if are_values else (subjects, partners)
        return self.resolved(list(eigenpairs(vectors, others[0], values)))


def _lists_all(clause: Clause, quality: Quality) -> bool:
    """'The eigenvalues' rules out naming one twice, which their equations do not, unless the vectors are orthogonal."""
    said = "".join(each.text for each in clause.qualities)
    is_list = re.search(r"eigen\w+s ", quality.text) and (clause.article == "the" or not quality.partner)
    return bool(is_list) and not re.search("ortho|distinct", said if quality.partner else "")


def _kind(x: Term) -> tuple[bool, bool]:
    return is_vector(x), x.shape == SCALAR


def _definite(facts: list[Fact], x: Term, clause: Clause) -> list[Fact]:
    """xᵀM x ≥ 0 for all x, or > 0 for all x ≠ 0."""
    limits = {re.sub(r"^[^≠<≤>≥=]*", "", "".join(texts(each))) for each in clause.every}
    allowed = ("≥", ">") if "≠0" in limits or "\\setminus" in texts(clause.every[0]) else ("≥",)
    if len(facts) == 1 and limits <= {"", "≠0"} and facts[0].relation in allowed and facts[0].right == term(0):
        first, factors = facts[0].left, list[Term]()
        while first.op == "mul":
            first, factors = first.args[0], [first.args[1], *factors]
        if first == x.T and factors[1:] and factors[-1] == x not in inside(*factors[:-1]):
            return [terms.related(reduce(mul, factors[:-1]), "⪰" if facts[0].relation == "≥" else "≻", 0)]
    raise Unread(f"'for all {x}' (it is read only in x^T A x ≥ 0 or > 0)")

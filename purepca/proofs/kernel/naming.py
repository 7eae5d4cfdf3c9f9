"""One way to name the bound subscripts of a sum, so that Σᵢ Σⱼ uᵢ Aᵢⱼ vⱼ and Σⱼ Σᵢ uⱼ Aⱼᵢ vᵢ come out alike.

This is colour refinement (Weisfeiler and Leman, 1968): a subscript's colour starts as its range, and takes in the
colours of its neighbours until all differ. Any naming at all would be sound; a poor one could only miss an identity.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from .order import Position
from .polynomials import Clock


def canonical_order(
    ranges: Mapping[int, Position], atoms: Sequence[tuple[int, Sequence[Position], bool]], clock: Clock
) -> list[int]:
    """The bases in `ranges`, in order. An atom is a head, its subscripts, and whether the first two may be swapped."""
    colours = {base: hash(last) for base, last in ranges.items()}
    while (count := len(set(colours.values()))) < len(colours):
        clock.tick(2 * len(atoms))
        marks: dict[int, list[int]] = {base: [] for base in colours}
        for head, at, symmetric in atoms:
            seen, alike = [(colours.get(base, base), by) for base, by in at], 2 * symmetric
            mark = hash((head, *sorted(seen[:alike]), *seen[alike:]))
            for slot, (base, by) in enumerate(at):
                if base in marks:
                    marks[base].append(hash((mark, max(slot, alike - 1), by)))
        colours = {base: hash((colours[base], *sorted(marks[base]))) for base in colours}
        if len(set(colours.values())) <= count:  # a tie, which is broken by choosing one
            tied = min(colour for colour, times in Counter(colours.values()).items() if times > 1)
            colours[next(base for base in colours if colours[base] == tied)] += 1
    return sorted(colours, key=colours.__getitem__)

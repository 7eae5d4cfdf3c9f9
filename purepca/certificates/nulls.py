"""Exact null vectors of an integer matrix, which tell a variance of 0 from one that is only tiny.

Elimination modulo a prime keeps the numbers short, and a fraction with short terms can be recovered from its residue.

Source: von zur Gathen and Gerhard, Modern Computer Algebra, section 5.10 (rational number reconstruction).

>>> null_vectors([[1, 2, 3], [2, 4, 6], [0, 2, 1]])
(2, [[-4, -1, 2]])
"""

from fractions import Fraction

from .verifier import Integers, dot, integers

_PRIMES = (2**64 - 59, 2**521 - 1, 2**4423 - 1)
_MAX_ROW_BITS = 100_000  # a longer prime is tried only while a row of residues stays below this


def _null_residues(matrix: Integers, prime: int) -> Integers:
    """A basis of the null space modulo a prime. Each vector ends in a 1, at a place where the others are 0."""
    size = len(matrix[0])
    basis = [[int(i == j) for j in range(size)] for i in range(size)]
    for row in matrix:
        residues = [x % prime for x in row]
        overlaps = [dot(residues, v) % prime for v in basis]
        first = next((i for i, overlap in enumerate(overlaps) if overlap), None)
        if first is not None:
            pivot, inverse = basis.pop(first), pow(overlaps.pop(first), -1, prime)
            for v, overlap in zip(basis, overlaps):
                multiple = overlap * inverse % prime
                v[:] = [(x - multiple * p) % prime if p else x for x, p in zip(v, pivot)]
    return basis


def _fraction(residue: int, prime: int) -> Fraction:
    """The fraction with short terms that has this residue, by Euclid's algorithm stopped half way."""
    a, b, s, t = prime, residue, 0, 1
    while 2 * b * b > prime:
        quotient = a // b
        a, b, s, t = b, a - quotient * b, t, s - quotient * t
    return Fraction(b, t)


def null_vectors(matrix: Integers) -> tuple[int, Integers]:
    """The rank (or less, if the primes are unlucky), and those null vectors that are short enough to find."""
    size, rank = len(matrix[0]), 0
    found: Integers = []
    for prime in _PRIMES:
        if rank + len(found) == size or prime.bit_length() * size > _MAX_ROW_BITS:
            break
        basis = _null_residues(matrix, prime)
        rank = max(rank, size - len(basis))
        guesses = [integers([_fraction(x, prime) for x in v])[0] for v in basis]
        found = [v for v in guesses if not any(dot(row, v) for row in matrix)]
    return rank, found

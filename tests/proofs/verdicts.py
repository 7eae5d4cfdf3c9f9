"""Each claim is checked once, however many tests look at the result."""

from functools import cache

from proofs.topics import all_claims

CLAIMS = all_claims()


@cache
def verdict(name):
    return CLAIMS[name].check()

"""How many textbook steps the checker proves with no hints, how many slips it refutes, and how long the book takes."""

import statistics
import time

from purepca.proofs import ReadError, check, report
from tests.proofs import corpora


def main():
    for name in corpora.NAMES:
        right, seconds = {True: [], False: []}, []
        for is_true, _, text in corpora.steps(name):
            start = time.process_time()
            try:
                found = corpora.outcome(check(text))
            except ReadError:
                found = "undecided"
            seconds.append(time.process_time() - start)
            assert found != ("false" if is_true else "proved"), text
            right[is_true].append(found != "undecided")
        proved, refuted = (f"{sum(right[side])} of {len(right[side])}" for side in (True, False))
        print(
            f"{name}: proved {proved}, refuted {refuted}; median "
            f"{statistics.median(seconds):.3f} s, most {max(seconds):.1f} s"
        )
    start = time.process_time()
    holding = sum(report.result(name).holds for name in report.names())
    print(f"the book and the shipped code: {holding} of {len(report.names())} in {time.process_time() - start:.0f} s")


if __name__ == "__main__":
    main()

import copy
import functools
import itertools
import operator
import pickle
import random
import sys
import tracemalloc
from fractions import Fraction

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purepca import PCA, Moments
from purepca.model import pca
from purepca.moments.exact import float_column
from purepca.moments.sums import add_sums, sums_of
from purepca.numerics.fit import solve_moments
from tests.datasets import correlated, hard_tables
from tests.oracle import correct_digits, reference

HARD = hard_tables(seed=1)
cells = st.floats(-1e9, 1e9).map(lambda x: round(x, 12)) | st.integers(-5, 5)


@given(st.lists(st.tuples(cells, cells, cells, st.floats(1e-3, 1e3)), min_size=2, max_size=9))
def test_sums_are_exact(rows):
    parts = [list(zip(*part)) for part in (rows[:1], rows[1:])]
    sums = add_sums(*[sums_of(list(map(float_column, columns[:3])), columns[3]) for columns in parts])
    with_ones = [[1, *map(Fraction, row)] for row in rows]
    for i, row in enumerate(sums.lower):
        for j, product in enumerate(row):
            unit = sums.denominators[i] * sums.denominators[j] * sums.weight_denominator
            assert Fraction(product, unit) == sum(r[i] * r[j] * r[4] for r in with_ones)


@pytest.mark.parametrize("name", HARD)
def test_every_way_of_streaming_gives_twelve_digits(name):
    rows, half = HARD[name], len(HARD[name]) // 2
    one_by_one = PCA()
    for row in rows:
        one_by_one.partial_fit([row])
    parts = [pickle.loads(pickle.dumps(Moments(rows[i : i + 11]))) for i in range(0, len(rows), 11)]
    random.Random(0).shuffle(parts)
    models = [
        one_by_one,
        PCA().fit(iter(rows)),
        PCA().fit_moments(functools.reduce(operator.add, parts)),
        PCA().fit(rows[:half]).partial_fit(rows[half:]),
        pickle.loads(pickle.dumps(PCA().partial_fit(rows[:2]))).partial_fit(rows[2:]),
    ]
    truth = reference(rows)
    for model in models:
        assert correct_digits(model, truth) >= 12 and model.n_samples_ == len(rows)


def test_weights_and_ends_merge():
    rows = correlated(2400, 3)
    weights = [1.0] * 700 + [0.1 + i % 5 for i in range(1000)] + [1.0] * 700
    model = PCA(scale="minmax").fit(rows[:700]).partial_fit(rows[700:1700], sample_weight=weights[700:1700])
    assert correct_digits(model.partial_fit(rows[1700:]), reference(rows, scale="minmax", weights=weights)) >= 12


def test_a_change_of_scale_is_right_or_refused():
    rows = correlated(40, 3)
    model = PCA().fit(rows[:20]).set_params(scale="minmax")
    try:
        assert correct_digits(model.partial_fit(rows[20:]), reference(rows, scale="minmax")) >= 12
    except ValueError as error:
        assert "minmax" in str(error)


def test_nothing_is_solved_until_asked_for(monkeypatch):
    calls = []
    monkeypatch.setattr(pca, "solve_moments", lambda *given: calls.append(1) or solve_moments(*given))
    model = PCA().partial_fit([[1, 2]]).partial_fit([[3, 2]])
    assert model.n_samples_ == 2 and not calls
    assert model.explained_variance_ == pytest.approx([2, 0]) and model.mean_ == [2, 2] and len(calls) == 1
    assert model.partial_fit([[5, 2]]).explained_variance_ == pytest.approx([4, 0])


@pytest.mark.parametrize("batch", [[[1, 2, 3]], [[1, 2]] * 1500 + [[1, None]], [[1, "x"]]])
def test_a_bad_batch_changes_nothing(batch):
    model = PCA().partial_fit([[1, 2], [3, 2]])
    with pytest.raises(ValueError, match="row"):
        model.partial_fit(batch)
    assert model.n_samples_ == 2 and model.explained_variance_ == pytest.approx([2, 0])


def test_too_few_rows_so_far():
    model = PCA().partial_fit([[1, 2]])
    with pytest.raises(ValueError, match="at least 2 rows"):
        model.transform([[1, 2]])
    assert model.partial_fit([[3, 2]]).rank_ == 1


def test_adding_changes_neither_side_and_checks_the_columns():
    a, b = Moments([[1, 2]]), Moments([[3, 5], [None, 1]], missing="drop")
    model = PCA().fit_moments(a + b)
    assert model.partial_fit([[0, 0]]).n_dropped_rows_ == 1 and (a.n_samples, b.n_samples) == (1, 1)
    with pytest.raises(ValueError, match="2 and 3 columns"):
        a + Moments([[1, 2, 3]])
    with pytest.raises(ValueError, match="same order"):
        Moments(pd.DataFrame({"a": [1], "b": [2]})) + Moments(pd.DataFrame({"b": [1], "a": [2]}))


def test_batches_are_matched_by_name():
    model = PCA().partial_fit(pd.DataFrame({"a": [1], "b": [2]})).partial_fit(pd.DataFrame({"B": [4], "a": [3]}))
    assert model.mean_.tolist() == [2, 3]


def test_memory_does_not_grow_with_the_rows():
    def peak(n):
        tracemalloc.start()
        PCA().fit([i % 7 / 3, i % 11 / 7] for i in range(n))
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert (peak(50_000) - peak(10_000)) / 40_000 < 4  # bytes a row: not even a pointer to each is kept


def test_an_endless_stream_of_wide_rows_is_refused():
    with pytest.raises(ValueError, match="too large"):
        PCA().fit(iter(lambda row=(1.0,) * 2600: row, None))


def test_an_interrupt_at_any_line_changes_nothing():
    rows = correlated(1003, 2)
    model = PCA().partial_fit(rows[:3])
    for row in rows[3:-1]:
        model.partial_fit([row])  # so that the next row has all of these folded
    before, after = (PCA().fit_moments(Moments(part)).explained_variance_ for part in (rows[:-1], rows))
    for stop in itertools.count(1):
        trial, lines = copy.copy(model), itertools.count(1)

        def interrupt(frame, event, argument, stop=stop, lines=lines):
            is_ours = frame.f_globals["__name__"].startswith("purepca") and "<" not in frame.f_code.co_name
            if event == "line" and is_ours and next(lines) == stop:
                raise KeyboardInterrupt
            return interrupt

        tracer = sys.gettrace()
        sys.settrace(interrupt)
        try:
            trial.partial_fit(rows[-1:])
            break
        except KeyboardInterrupt:
            pass
        finally:
            sys.settrace(tracer)
        assert (trial.n_samples_, trial.explained_variance_) in ((1002, before), (1003, after))
    assert stop > 30 and trial.explained_variance_ == after and model.explained_variance_ == before


@pytest.mark.parametrize("weights", [[1000] * 6, [1e-300, 1, 2, 3, 4, 5]])
@pytest.mark.parametrize("width", [3, 12])
def test_extreme_weights(weights, width):
    rows = correlated(6, width)
    model = PCA().fit(rows, sample_weight=weights)
    assert correct_digits(model, reference(rows, weights=weights, digits=40)) >= 12
    assert PCA().fit(correlated(6, 99), sample_weight=weights).n_components_ <= 32


def test_every_component_of_too_many_columns_is_refused_at_once():
    with pytest.raises(ValueError, match="a few components"):
        PCA().fit([(1.0,) * 1200] * 1200)


@pytest.mark.parametrize("bad", [[1.0], [1, 2, 3], [1, float("nan")], [float("inf"), 1], [10**400, 1], [1, "2"]])
def test_a_stream_may_fill_one_list_again_and_a_bad_row_changes_nothing(bad):
    rows, model, reused = [[1, 2.5], [3, 5], [4, 4], [2**70, True]], PCA(), []
    for row in rows:
        reused[:] = row
        model.partial_fit([reused])
        with pytest.raises(ValueError, match="row 0"):
            model.partial_fit([bad])
    assert model.n_samples_ == 4
    assert model.explained_variance_ == pytest.approx(PCA().fit(rows).explained_variance_, rel=1e-12, abs=0)

"""Programs for a board, which learn from a made-up stream. The tests and the benchmark both run them."""

import random

SEED = 1


def readings(columns, causes, noise=0.05):
    """Endless readings about 0 and about 20, which follow a few hidden causes."""
    random.seed(SEED)
    while True:
        hidden = [random.random() - 0.5 for _ in range(causes)]
        mixes = (sum(((j * j * (i + 3) + i + j) % 11 - 5) * x for i, x in enumerate(hidden)) for j in range(columns))
        yield [20 * (j % 2) + mix / 5 + noise * (random.random() - 0.5) for j, mix in enumerate(mixes)]


def watch(purepca, stream, k, count, refresh, forget):
    """Check each reading and learn from it, and save ten times on the way. Gives the number of alarms."""
    monitor, alarms = purepca.Monitor(k, scale="standard", forget=forget, refresh=refresh), 0
    for t in range(count):
        row = next(stream)
        if t >= 100:
            alarms += monitor.check(row).alarm
        monitor.update(row)
        if t % (count // 10) == 0:
            monitor.to_json()
    return alarms


def with_restarts(monitor, stream, count, restarts):
    """Check and learn so many readings between restarts. Gives the number that the last monitor has learnt."""
    for _ in range(restarts):
        for _ in range(count):
            row = next(stream)
            if monitor.n_samples_ > 20:
                monitor.check(row)
            monitor.update(row)
        monitor = monitor.from_json(monitor.to_json())
    return monitor.n_samples_


def fit(purepca, stream, k, count):
    """Stream the rows, solve, and score one. Gives the model."""
    model = purepca.PCA(k, scale="standard")
    for _ in range(count):
        model.partial_fit([next(stream)])
    model.reconstruction_error([next(stream)])
    return model

"""The classic strategies in vectorised NumPy. Reads the file `values`, and writes seconds and anomalies to `result`."""

import pathlib
import statistics
import sys
import timeit
from collections.abc import Callable

import numpy as np
import numpy.typing as npt

Values = npt.NDArray[np.float64]
Positions = npt.NDArray[np.intp]


def outside(x: Values, lower: float | Values, upper: float | Values) -> Positions:
    return np.flatnonzero((x < lower) | (x > upper))


def batch_normal(x: Values) -> Positions:
    mean, deviation = x.mean(), x.std(ddof=1)
    return outside(x, mean - 1.8 * deviation, mean + 1.2 * deviation)


def online_normal(x: Values) -> Positions:
    count = np.arange(1, len(x) + 1)
    start = len(x) // 10
    mean = (np.cumsum(x) / count)[start:]
    deviation = np.sqrt((np.cumsum(x * x) / count)[start:] - mean * mean)
    return outside(x[start:], mean - 1.8 * deviation, mean + 1.2 * deviation)


STRATEGIES: dict[str, Callable[[Values], Positions]] = {
    "simple_threshold": lambda x: outside(x, 330, 1170),
    "batch_normal": batch_normal,
    "online_normal": online_normal,
    "absolute_change": lambda x: outside(np.diff(x), -780, 780),
    "relative_rate_of_change": lambda x: outside(x[1:] / x[:-1], 0.32, 3.1),
}

values = np.fromfile("values")
strategy = STRATEGIES[sys.argv[1]]
seconds = statistics.median(timeit.repeat(lambda: strategy(values), number=1, repeat=31))
pathlib.Path("result").write_text(f"{seconds} {len(strategy(values))}")

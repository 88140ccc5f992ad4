"""Scores a strategy on the Numenta Anomaly Benchmark, by its standard profile."""

import argparse
import csv
import json
import math
import pathlib
from dataclasses import dataclass
from datetime import UTC, datetime

from program import alarms

COST_OF_A_FALSE_ALARM = 0.11
ROWS_OF_ONE_PAGE = 12  # An alarm that comes so soon after the one before wakes nobody anew.


@dataclass
class Score:
    windows: int = 0
    caught: int = 0
    false: int = 0
    points: float = 0


def seconds(text: str) -> int:
    return int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp())


def sigmoid(place: float) -> float:
    """Near 1 at a window's start (-1), 0 at its end, and -1 far beyond it."""
    return -1 if place > 3 else 2 / (1 + math.exp(5 * place)) - 1


def add_file(score: Score, rows: int, windows: list[range], found: list[int]) -> None:
    learning = min(750, int(0.15 * rows))
    earlier = [-math.inf, *found]
    pages = [row for row, before in zip(found, earlier, strict=False) if row >= learning and row - before > ROWS_OF_ONE_PAGE]
    score.windows += len(windows)
    for window in windows:
        first = next((row for row in pages if row in window), None)
        if first is not None:
            score.caught += 1
            score.points += sigmoid((first - window.stop) / len(window)) / sigmoid(-1)
        elif window[-1] >= learning:
            score.points -= 1
    for row in pages:
        if any(row in window for window in windows):
            continue
        last = next((window for window in reversed(windows) if window[-1] < row), None)
        score.false += 1
        score.points += COST_OF_A_FALSE_ALARM * (sigmoid((row - last[-1]) / (len(last) - 1)) if last else -1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=pathlib.Path, help="of numenta/NAB; files that it lacks are left out")
    parser.add_argument("--program", type=pathlib.Path, default=pathlib.Path("build/tidemark"))
    parser.add_argument("--strategy", default="auto")
    options = parser.parse_args()
    score = Score()
    for name, labels in json.loads((options.checkout / "labels/combined_windows.json").read_text()).items():
        path = options.checkout / "data" / name
        if not path.exists():
            continue
        with path.open(newline="") as file:
            series = [(seconds(row["timestamp"]), float(row["value"])) for row in csv.DictReader(file)]
        times = [time for time, _ in series]
        windows = [range(times.index(seconds(start)), times.index(seconds(end)) + 1) for start, end in labels]
        add_file(score, len(series), windows, sorted(alarms(options.program, {"file": series}, options.strategy)["file"]))
    total = 100 * (score.points + score.windows) / (2 * score.windows)
    print(f"score {total:.1f}: {score.caught} of {score.windows} windows, {score.false} false alarms")


if __name__ == "__main__":
    main()

"""Scores `change_point`: on made-up series run by run, and on the Turing change point dataset if it is given."""

import argparse
import json
import math
import pathlib
import random
import statistics
from collections.abc import Callable

from program import DAY, Series, alarms

START = 20_000 * DAY
LENGTH = 200
ONSET = 100
MARGIN = 5

# What is added to noise of deviation 1, and how much of the noise lasts from one point to the next.
CALM: dict[str, tuple[Callable[[int], float], float]] = {
    "noise": (lambda _: 0, 0),
    "noise that lasts": (lambda _: 0, 0.6),
    "a slight trend": (lambda i: i / 50, 0),
    "a steep trend": (lambda i: 2 * i, 0),
    "growth of 2% a day": (lambda i: 20 * 1.02**i, 0),
    "weekends": (lambda i: -20 * (i % 7 < 2), 0),
    "a wave of 24 points": (lambda i: 5 * math.sin(i * math.pi / 12), 0),
    "spikes": (lambda i: 30 * (i * i % 37 == 1), 0),
}


def made_up(kind: str, step: float, seed: int) -> Series:
    shape, lasting = CALM[kind]
    draw = random.Random(f"{kind} {step} {seed}")
    noise = 0.0
    points = []
    for i in range(LENGTH):
        noise = lasting * noise + math.sqrt(1 - lasting**2) * draw.gauss(0, 1)
        points.append((START + i * DAY, 100 + shape(i) + noise + step * (i >= ONSET)))
    return points


def score_made_up(program: pathlib.Path, count: int) -> None:
    print("| Series | False alarms in 1,000 runs | Step | Found | Found twice | Runs until found |")
    for kind in CALM:
        runs = {
            step: list(alarms(program, {str(n): made_up(kind, step, n) for n in range(count)}, "change_point").values())
            for step in (0, 2, 6)
        }
        false = 1000 * sum(map(len, runs.pop(0))) / (count * LENGTH)
        for step, found in runs.items():
            later = [[index - ONSET + 1 for index in one if index >= ONSET] for one in found]
            delays = [one[0] for one in later if one]
            twice = sum(len(one) > 1 for one in later) / count
            delay = statistics.median(delays) if delays else math.nan
            print(f"| {kind} | {false:.2f} | {step} | {len(delays) / count:.2f} | {twice:.2f} | {delay:.0f} |")


def matched(labels: set[int], found: set[int]) -> int:
    """How many labels have an alarm of their own within the margin."""
    free = set(found)
    for label in sorted(labels):
        if near := sorted((abs(index - label), index) for index in free if abs(index - label) <= MARGIN):
            free.remove(near[0][1])
    return len(found) - len(free)


def turing_f1(labellers: list[list[int]], indices: list[int]) -> float:
    """As van den Burg and Williams define it, with the first point a change for everyone."""
    found = {0, *indices}
    each = [{0, *labels} for labels in labellers]
    precision = matched(set().union(*each), found) / len(found)
    recall = statistics.mean(matched(labels, found) / len(labels) for labels in each)
    return 2 * precision * recall / (precision + recall)


def score_turing(program: pathlib.Path, folder: pathlib.Path) -> None:
    labels = json.loads((folder / "annotations.json").read_text())
    series: dict[str, Series] = {}
    for path in sorted(folder.glob("datasets/*/*.json")):
        columns = json.loads(path.read_text())["series"]
        if len(columns) == 1:
            values = enumerate(columns[0]["raw"])
            series[path.stem] = [(START + i * DAY, value) for i, value in values if value is not None]
    found = alarms(program, series, "change_point", replay=False)
    places = {name: [(series[name][index][0] - START) // DAY for index in found[name]] for name in series}
    ours = statistics.mean(turing_f1(list(labels[name].values()), places[name]) for name in series)
    silent = statistics.mean(turing_f1(list(labels[name].values()), []) for name in series)
    print(f"Turing, {len(series)} series: F1 {ours:.3f}, and {silent:.3f} for saying nothing")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=pathlib.Path, default=pathlib.Path("build/tidemark"))
    parser.add_argument("--count", type=int, default=100, help="series of each kind")
    parser.add_argument("--turing", type=pathlib.Path, help="a checkout of alan-turing-institute/TCPD")
    options = parser.parse_args()
    if options.turing:
        score_turing(options.program, options.turing)
    else:
        score_made_up(options.program, options.count)


if __name__ == "__main__":
    main()

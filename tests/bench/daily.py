"""Scores a strategy on daily series with injected incidents: made-up ones, or windows of real ones of your own."""

import argparse
import csv
import itertools
import math
import pathlib
import statistics
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from random import Random

from program import DAY, alarms

NIGHTS = 240
LEARNING = 28
SERIES_OF_A_FAMILY = 50
INCIDENTS_OF_A_SERIES = 2
SHIFT_IS_DUE = 3  # Nights in which a shift must be caught.
SHIFT_MAY_ALARM = 8


@dataclass
class Feed:
    """A series of positive values, whose noise is a share of them."""

    family: str
    days: list[int]
    values: list[float]
    noise: float
    is_total: bool = False
    incidents: list[range] = field(default_factory=list)
    excused: set[int] = field(default_factory=set)


def is_last_of_month(day: int) -> bool:
    return datetime.fromtimestamp((day + 1) * DAY, UTC).day == 1


def made_up(family: str, draw: Random) -> Feed:
    first = draw.randrange(19_000, 20_000)
    noise = draw.choice((0.02, 0.04, 0.08))
    weekend = draw.choice((0.25, 0.5, 0.75, 1))
    growth = draw.uniform(0.002, 0.01) if family == "growth" else 0
    lasting = 0.7 if family == "wandering" else 0
    days = [day for day in range(first, first + NIGHTS) if family != "gaps" or draw.random() > 0.12]
    error = 0.0
    values = []
    for day in days:
        shock = draw.gauss(0, 1) if family != "heavy tails" else draw.expovariate(2**0.5) * draw.choice((-1, 1))
        error = lasting * error + math.sqrt(1 - lasting**2) * shock
        usual = 50_000 * math.exp(growth * (day - first)) * (weekend if day % 7 in (2, 3) else 1)
        values.append(usual * (2 if family == "month ends" and is_last_of_month(day) else 1) * math.exp(noise * error))
    return Feed(family, days, values, noise, is_total=family == "running totals")


def windows_of(path: pathlib.Path, draw: Random) -> Iterator[Feed]:
    with path.open(newline="") as file:
        rows = sorted((datetime.fromisoformat(row["time"]).toordinal() - 719_163, float(row["value"])) for row in csv.DictReader(file))
    for _ in range(12):
        start = draw.randint(0, max(0, len(rows) - NIGHTS))
        window = dict(rows[start : start + NIGHTS])
        weekly = [math.log(value / window[day - 7]) for day, value in window.items() if value > 0 and window.get(day - 7, 0) > 0]
        noise = statistics.median(map(abs, weekly)) / 0.6745 / math.sqrt(2)
        yield Feed(path.stem, list(window), list(window.values()), max(noise, 0.001))


def damage(feed: Feed, night: int, draw: Random) -> None:
    size = math.exp(feed.noise * draw.choice((5, 5, 7, 10, 20)))
    repeated = feed.values[night - 1]
    faults: list[tuple[int, Callable[[float], float]]] = [
        (1, lambda value: value * size),
        (1, lambda value: value / size),
        (1, lambda value: value * max(2, size)),
        (draw.randint(1, 4), lambda _: 0),
        (3, lambda _: 0 if feed.is_total else repeated),
        (NIGHTS, lambda value: value * size),
        (NIGHTS, lambda value: value / size),
    ]
    length, fault = draw.choice(faults)
    feed.values[night : night + length] = map(fault, feed.values[night : night + length])
    is_shift = length == NIGHTS
    feed.incidents.append(range(night, night + (SHIFT_IS_DUE if is_shift else length)))
    feed.excused.update(range(night, night + (SHIFT_MAY_ALARM if is_shift else length)))


def delivered(feed: Feed, draw: Random) -> list[tuple[int, float]]:
    fortnights = range(LEARNING, len(feed.days) - 14, 21)
    for start in sorted(draw.sample(fortnights, min(len(fortnights), INCIDENTS_OF_A_SERIES))):
        damage(feed, start + draw.randrange(7), draw)
    values = list(itertools.accumulate(feed.values, initial=1e7))[1:] if feed.is_total else feed.values
    return [(day * DAY, float(f"{value:.7g}" if value < 1e6 else round(value))) for day, value in zip(feed.days, values, strict=True)]


def tally(feed: Feed, found: list[int]) -> Counter[str]:
    clean = set(range(LEARNING, len(feed.days))) - feed.excused
    caught = sum(any(night in incident for night in found) for incident in feed.incidents)
    return Counter(incidents=len(feed.incidents), caught=caught, clean=len(clean), false=len(clean.intersection(found)))


def print_row(name: str, counts: Counter[str]) -> None:
    caught, false = counts["caught"], counts["false"]
    f1 = 2 * caught / (counts["incidents"] + caught + false)
    print(f"| {name} | {caught / counts['incidents']:.2f} | {f1:.2f} | {1000 * false / counts['clean']:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=pathlib.Path, default=pathlib.Path("build/tidemark"))
    parser.add_argument("--strategy", default="auto")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--real", type=pathlib.Path, help="a folder of CSV files with the columns time and value")
    options = parser.parse_args()
    draw = Random(options.seed)
    if options.real:
        feeds = [feed for path in sorted(options.real.glob("*.csv")) for feed in windows_of(path, draw)]
    else:
        families = ("weekdays", "growth", "month ends", "gaps", "running totals", "heavy tails", "wandering")
        feeds = [made_up(family, draw) for family in families for _ in range(SERIES_OF_A_FAMILY)]
    found = alarms(options.program, {str(n): delivered(feed, draw) for n, feed in enumerate(feeds)}, options.strategy)
    by_family: dict[str, Counter[str]] = {}
    for n, feed in enumerate(feeds):
        by_family.setdefault(feed.family, Counter()).update(tally(feed, found[str(n)]))
    print("| Series | Recall | F1 | False alarms in 1,000 nights |")
    for family, counts in by_family.items():
        print_row(family, counts)
    print_row("all", sum(by_family.values(), Counter()))


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Scores the suite that `init` writes on feeds of your own: how often it cries wolf, and how much damage it catches."""

import argparse
import csv
import gzip
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from damage import DAMAGES, Night, Table

LEARNING_NIGHTS = 28
COPIES_EACH_NIGHT = 2


@dataclass
class Tally:
    tried: int = 0
    red: int = 0
    noticed: int = 0

    def add(self, red: bool, noticed: bool) -> None:
        self.tried += 1
        self.red += red
        self.noticed += noticed

    def __str__(self) -> str:
        tried = max(1, self.tried)
        return f"{self.tried:5} tried  {self.red / tried:.3f} red  {self.noticed / tried:.3f} with warnings"


@dataclass
class Scores:
    untouched: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    damaged: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))


@dataclass
class Outcome:
    """The checks that are out, each by its name and tags."""

    red: set[str]
    noticed: set[str]


@dataclass
class Pipeline:
    program: Path
    folder: Path

    def run(self, *words: str) -> str:
        command = [str(self.program), *words, "--format", "json"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1, 3):
            sys.exit(f"{' '.join(words)}: {done.stdout}{done.stderr}")
        return done.stdout

    def deliver(self, day: str, table: Table) -> None:
        with (self.folder / f"feed-{day}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([tuple(table.columns), *table.rows])

    def verify(self, day: str, table: Table, *flags: str) -> Outcome:
        self.deliver(day, table)
        result = json.loads(self.run("verify", "suite.yaml", "--repo", "history.db", "--at", day, *flags))
        statuses = {f"{check['name']} {check['tags']}": check["status"] for check in result["checks"]}
        red = {name for name, status in statuses.items() if status in ("fail", "error")}
        return Outcome(red, red | {name for name, status in statuses.items() if status == "warn"})


def read_feed(path: Path) -> dict[str, Table]:
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    days: dict[str, list[tuple[str, ...]]] = defaultdict(list)
    for day, *cells in rows:
        days[day].append(tuple(cells))
    empty = Table({name: [] for name in header[1:]})
    return {day: empty.with_rows(days[day]) for day in sorted(days)}


def in_turns(names: Iterable[str], random: Random) -> Iterator[str]:
    """Shuffled anew for each round, so that every kind is tried about as often."""
    ordered = sorted(names)
    while True:
        yield from random.sample(ordered, len(ordered))


def play(pipeline: Pipeline, feed: Path, seed: int, scores: Scores) -> None:
    nights = list(read_feed(feed).items())
    for day, table in nights[:LEARNING_NIGHTS]:
        pipeline.deliver(day, table)
    pipeline.run("init", "feed-*.csv", "-o", "suite.yaml")
    pipeline.run("backfill", "suite.yaml", "--repo", "history.db")
    random = Random(f"{feed.name} {seed}")
    kinds = in_turns(DAMAGES, random)
    for (_, before), (day, table) in zip(nights[LEARNING_NIGHTS - 1 :], nights[LEARNING_NIGHTS:]):
        copies: list[tuple[str, Outcome]] = []
        while len(copies) < COPIES_EACH_NIGHT:
            kind = next(kinds)
            if copy := DAMAGES[kind](Night(table, before, random)):
                copies.append((kind, pipeline.verify(day, copy, "--dry-run")))
        real = pipeline.verify(day, table)
        for name in (feed.name, "all"):
            scores.untouched[name].add(bool(real.red), bool(real.noticed))
        for kind, outcome in copies:
            for name in (kind, "all"):
                scores.damaged[name].add(bool(outcome.red - real.red), bool(outcome.noticed - real.noticed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("feeds", nargs="+", type=Path, help="CSV, or .gz: the first column is the day of delivery")
    parser.add_argument("--program", type=Path, default=Path("build/tidemark"))
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    scores = Scores()
    for feed in options.feeds:
        with tempfile.TemporaryDirectory() as folder:
            play(Pipeline(options.program.resolve(), Path(folder)), feed, options.seed, scores)
    for title, tallies in (("Untouched nights", scores.untouched), ("Damaged copies", scores.damaged)):
        print(title)
        for name in sorted(tallies, key=lambda name: (name == "all", name)):
            print(f"  {name:24}{tallies[name]}")


if __name__ == "__main__":
    main()

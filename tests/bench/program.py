"""Runs `tidemark detect` for the scripts that score a strategy."""

import json
import pathlib
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from datetime import datetime

Series = Sequence[tuple[int, float]]  # Seconds since 1970, and the value.
DAY = 86_400


def alarms(program: pathlib.Path, series: Mapping[str, Series], strategy: str, replay: bool = True) -> dict[str, list[int]]:
    """For each series, the indices of the points that the strategy lists."""
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder, "series.csv")
        rows = (f"s {name},{time},{value!r}\n" for name, points in series.items() for time, value in points)
        path.write_text("series,time,value\n" + "".join(rows))
        command = [str(program), "detect", str(path), "--strategy", strategy, "--format", "json"]
        done = subprocess.run(command + ["--replay"] * replay, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        raise SystemExit(done.stderr)
    places = {name: {time: index for index, (time, _) in enumerate(points)} for name, points in series.items()}
    found: dict[str, list[int]] = {name: [] for name in series}
    for anomaly in json.loads(done.stdout)["anomalies"]:
        name = anomaly["tags"]["series"].removeprefix("s ")
        found[name].append(places[name][int(datetime.fromisoformat(anomaly["time"]).timestamp())])
    return found

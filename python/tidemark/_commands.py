"""One function for each command. Each raises UsageError for exit 2, and EvaluationError for exit 3."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

from ._answer import Result
from ._errors import EvaluationError, TidemarkError, UsageError
from ._program import Reply, flags, private_folder, run, word
from ._results import Analysis, AnyResult, Comparison, History, Profile, Recorded, Verification, result_from
from ._tables import Data, Location, location_of

Suite = Location | Mapping[str, Any]
Time = str | date
Names = str | Sequence[str]
_CHANGE_THE_ANSWER = {"events", "explain", "format"}
_ANSWER_OF_A_PARTIAL_RUN = {Verification: "checks", Analysis: "metrics"}


def _error_in(reply: Reply, partial: Result | None) -> TidemarkError:
    kind = UsageError if reply.exit_code == UsageError.exit_code else EvaluationError
    errors = reply.document.get("errors", [])
    if not errors:
        return kind(reply.text.strip(), result=partial)
    messages = [error["message"] for error in errors]
    return kind("\n".join(messages), "\n".join(error["hint"] for error in errors if error["hint"]), partial)


def _plain(value: Any) -> Any:
    """For what JSON has no type for: NumPy's numbers and arrays, sets, paths and dates."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return sorted(value) if isinstance(value, set | frozenset) else word(value)


class _Call:
    """One run of the program, with a private folder for the tables that it is given."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._stdin = ""

    def data(self, data: Data, name: str = "data") -> str:
        return location_of(data, self._folder / f"{name}.parquet")

    def references(self, named: Mapping[str, Data] | None) -> dict[str, str]:
        pairs = enumerate((named or {}).items(), 1)
        return {name: self.data(data, f"reference-{number}") for number, (name, data) in pairs}

    def suite(self, suite: Suite) -> str:
        """A mapping goes through standard input, so that its paths start from the working folder."""
        if not isinstance(suite, Mapping):
            return os.fspath(suite)
        self._stdin = json.dumps(dict(suite), default=_plain, ensure_ascii=False, indent=1)
        return "-"

    def run(self, kind: type[AnyResult], command: str, operands: Sequence[str], /, **options: object) -> AnyResult:
        if refused := ", ".join(sorted(_CHANGE_THE_ANSWER & options.keys())):
            raise UsageError(
                f"{refused} would change the kind of answer", f"run the command tidemark {command} for that"
            )
        reply = run(command, flags(options), operands, self._folder, self._stdin)
        if reply.exit_code < UsageError.exit_code:
            return result_from(kind, reply)
        is_partial = _ANSWER_OF_A_PARTIAL_RUN.get(kind) in reply.document
        raise _error_in(reply, result_from(kind, reply) if is_partial else None)


@contextmanager
def _new_call() -> Iterator[_Call]:
    with private_folder() as folder:
        yield _Call(folder)


def verify(
    suite: Suite,
    data: Data | None = None,
    at: Time | None = None,
    *,
    repo: Location | None = None,
    tags: Mapping[str, object] | None = None,
    labels: Mapping[str, object] | None = None,
    references: Mapping[str, Data] | None = None,
    **options: object,
) -> Verification:
    """Measures, judges and saves. `data` replaces the suite's source.

    A failed check raises nothing until `raise_for_status` is called.
    """
    with _new_call() as call:
        return call.run(
            Verification,
            "verify",
            [call.suite(suite)],
            source=None if data is None else call.data(data),
            at=at,
            repo=repo,
            tag=tags,
            label=labels,
            reference=call.references(references),
            **options,
        )


def analyze(
    data: Data,
    metrics: Names,
    *,
    by: Names | None = None,
    references: Mapping[str, Data] | None = None,
    **options: object,
) -> Analysis:
    """Measures metrics such as "mean(amount)", and stores nothing."""
    with _new_call() as call:
        named = call.references(references)
        return call.run(Analysis, "analyze", [call.data(data)], metric=metrics, by=by, reference=named, **options)


def profile(data: Data, **options: object) -> Profile:
    """Describes each column."""
    with _new_call() as call:
        return call.run(Profile, "profile", [call.data(data)], **options)


def compare(left: Data, right: Data, /, key: Names | None = None, **options: object) -> Comparison:
    """Pairs the rows of two datasets by their key, or else as whole rows, and counts how they differ."""
    with _new_call() as call:
        return call.run(Comparison, "compare", [call.data(left, "left"), call.data(right, "right")], key=key, **options)


def history(
    metric: str | None = None,
    *,
    suite: Suite | None = None,
    repo: Location | None = None,
    tags: Mapping[str, object] | None = None,
    start: Time | None = None,
    end: Time | None = None,
    last: int | None = None,
    **options: object,
) -> History:
    """Lists stored points, oldest first. `start` and `end` are --from and --to, and both are inclusive."""
    with _new_call() as call:
        options = {"from": start, "to": end, "suite": None if suite is None else call.suite(suite), **options}
        return call.run(History, "history", [], metric=metric, repo=repo, tag=tags, last=last, **options)


def record(
    metric: str | None = None,
    value: float | None = None,
    at: Time | None = None,
    *,
    data: Data | None = None,
    suite: Suite | None = None,
    repo: Location | None = None,
    tags: Mapping[str, object] | None = None,
    labels: Mapping[str, object] | None = None,
    **options: object,
) -> Recorded:
    """Stores one value that was measured elsewhere, or the series in `data`."""
    with _new_call() as call:
        operands = [] if data is None else [call.data(data)]
        options = {"suite": None if suite is None else call.suite(suite), "tag": tags, "label": labels, **options}
        return call.run(Recorded, "record", operands, metric=metric, value=value, at=at, repo=repo, **options)

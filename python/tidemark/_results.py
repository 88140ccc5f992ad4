"""The program's JSON documents as typed objects. `man tidemark` explains their keys."""

import typing
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from datetime import datetime
from typing import Any, Literal, TypeVar

from ._answer import Result, shown
from ._errors import ChecksFailed
from ._program import Reply

Status = Literal["pass", "learning", "warn", "fail", "error"]
Tags = dict[str, str]


class _Verdict(Result):
    """Of a command that can exit 1."""

    def raise_for_status(self) -> None:
        """Raises ChecksFailed where the program exits 1: datasets differ, or a check failed and counts."""
        if self.exit_code != 0:
            raise ChecksFailed(self.text.strip(), result=self)


@dataclass(frozen=True, kw_only=True)
class Check:
    """One check on one series. A bound that is open, and a value that is undefined, are None."""

    suite: str
    name: str
    metric: str
    tags: Tags
    time: datetime
    status: Status
    value: float | None
    lower: float | None
    upper: float | None
    message: str
    broken_rows: int | None = None
    examples: list[str] = field(default_factory=list)
    owner: str | None = None
    incident: str | None = None
    acknowledged: bool = False
    nature: Literal["news", "shift", "defect"] | None = None


@dataclass(frozen=True, kw_only=True)
class Incident:
    """Failures that share a cause."""

    id: str
    suite: str
    tags: Tags
    columns: list[str]
    segment: Tags
    checks: list[str]
    since: datetime
    state: Literal["new", "ongoing", "acknowledged", "accepted", "settled", "resolved"]
    status: Status
    owner: str | None
    note: str | None
    summary: str


@dataclass(frozen=True, kw_only=True)
class Verification(_Verdict):
    status: Status
    time: datetime
    checks: list[Check]
    incidents: list[Incident]
    resolved: list[Incident]

    _columns = ("status", "name", "tags", "message")

    def _rows(self) -> Sequence[Check]:
        return sorted(self.checks, key=lambda check: -typing.get_args(Status).index(check.status))

    def _caption(self) -> str:
        return "; ".join([self.status, *(f"{one.state} incident {one.id}: {one.summary}" for one in self.incidents)])


@dataclass(frozen=True, kw_only=True)
class Measurement:
    metric: str
    tags: Tags
    value: float | dict[str, Any] | None
    message: str | None = None


@dataclass(frozen=True, kw_only=True)
class Analysis(Result):
    metrics: list[Measurement]

    _columns = ("metric", "tags", "value", "message")

    def _rows(self) -> Sequence[Measurement]:
        return self.metrics


@dataclass(frozen=True, kw_only=True)
class ColumnProfile:
    """Times among its values are text in ISO 8601."""

    name: str
    kind: str
    empty: float | None
    distinct: int | None
    min: float | str | None
    max: float | str | None
    quantiles: dict[str, float | str]
    frequent: list[dict[str, Any]]
    histogram: list[dict[str, Any]]


@dataclass(frozen=True, kw_only=True)
class Profile(Result):
    rows: int
    sampled: int
    columns: list[ColumnProfile]

    _columns = ("name", "kind", "empty", "distinct", "min", "max", "quantiles")

    def _rows(self) -> Sequence[ColumnProfile]:
        return self.columns

    def _caption(self) -> str:
        return f"rows: {self.rows}"


@dataclass(frozen=True, kw_only=True)
class Point:
    time: datetime
    metric: str
    tags: Tags
    value: float | dict[str, Any] | None
    status: Status | None = None
    marks: list[str] = field(default_factory=list)
    labels: Tags = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class History(Result):
    points: list[Point]

    _columns = ("time", "metric", "tags", "value", "status")

    def _rows(self) -> Sequence[Point]:
        return self.points


@dataclass(frozen=True, kw_only=True)
class Recorded(Result):
    points: int
    series: int

    _columns = ("points", "series")


@dataclass(frozen=True, kw_only=True)
class Difference:
    kind: Literal["changed", "only_left", "only_right"]
    key: Tags
    column: str | None = None
    left: str | None = None
    right: str | None = None


@dataclass(frozen=True, kw_only=True)
class Comparison(_Verdict):
    same: int
    changed: int
    only_left: int
    only_right: int
    columns: dict[str, int]
    only_left_columns: list[str]
    only_right_columns: list[str]
    examples: list[Difference]

    _columns = ("kind", "key", "column", "left", "right")

    def _rows(self) -> Sequence[Difference]:
        return self.examples

    def _caption(self) -> str:
        counts = ("same", "changed", "only_left", "only_right", "only_left_columns", "only_right_columns")
        return shown({name: getattr(self, name) for name in counts if getattr(self, name) != []})


def _decoded(kind: Any, value: Any) -> Any:
    """Keys that a later program adds are passed over."""
    if kind is datetime:
        return datetime.fromisoformat(value.replace("Z", "+00:00"))
    if typing.get_origin(kind) is list:
        return [_decoded(typing.get_args(kind)[0], item) for item in value]
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**{key.name: _decoded(key.type, value[key.name]) for key in fields(kind) if key.name in value})
    return value


AnyResult = TypeVar("AnyResult", bound=Result)


def result_from(kind: type[AnyResult], reply: Reply) -> AnyResult:
    whole = {**reply.document, "exit_code": reply.exit_code, "document": reply.document, "text": reply.text}
    result: AnyResult = _decoded(kind, whole)
    return result

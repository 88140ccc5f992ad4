import datetime
import pickle
import shlex
import subprocess
from pathlib import Path

import numpy
import pandas
import polars
import pytest
import tidemark

SUITE = {"dataset": "orders", "every": "1d", "checks": [{"metric": "completeness(email)", "expect": 1}]}
GOOD = pandas.DataFrame({"id": [1, 2], "email": ["a@example.com", "b@example.com"]})
BAD = pandas.DataFrame({"id": [1, 2], "email": ["a@example.com", None]})


def test_a_red_night_raises_until_it_is_acknowledged():
    tidemark.verify(SUITE, GOOD, datetime.date(2026, 3, 9)).raise_for_status()
    result = tidemark.verify(SUITE, BAD, "2026-03-10", labels={"run": 7}, failing_rows=Path("bad.parquet"))
    assert (result.status, result.checks[0].value, result.incidents[0].columns) == ("fail", 0.5, ["email"])
    assert result.incidents[0].since == datetime.datetime(2026, 3, 10, tzinfo=datetime.timezone.utc)
    assert list(pandas.read_parquet("bad.parquet")["id"]) == [2]
    with pytest.raises(tidemark.ChecksFailed, match="completeness") as failure:
        result.raise_for_status()
    assert pickle.loads(pickle.dumps(failure.value)).result == result

    subprocess.run(shlex.split(result.document["incidents"][0]["command"]), check=True, capture_output=True)
    known = tidemark.verify(SUITE, BAD, "2026-03-11")
    known.raise_for_status()
    assert known.checks[0].acknowledged
    points = tidemark.history("completeness(email)", suite=SUITE, end="2026-03-10").points
    assert [(point.value, point.status, point.labels) for point in points] == [
        (1, "pass", {}),
        (0.5, "fail", {"run": "7"}),
    ]


def test_a_mapping_finds_its_files_in_the_working_folder():
    Path("d.csv").write_text("word,n\n😀,1\n", encoding="utf-8")
    rule = {"type": "allowed_values", "column": "word", "values": {"😀", "x"}}
    checks = [{"metric": rule}, {"metric": "sum(n)", "expect": numpy.int64(1)}]
    suite = {"source": Path("d.csv"), "repository": "own.db", "checks": checks}
    assert tidemark.verify(suite).status == "pass"
    assert Path("own.db").exists()
    with pytest.raises(tidemark.UsageError, match="overwrite"):
        tidemark.verify(suite, passing_rows="d.csv")


def test_a_table_stands_in_for_a_databases():
    suite = {**SUITE, "source": {"url": "postgresql://reader@db.invalid/shop", "table": "orders"}}
    assert tidemark.verify(suite, BAD).checks[0].examples[0].startswith("data.parquet row 2")
    assert tidemark.verify(suite, BAD, examples=False).checks[0].examples == []


def test_references_and_comparisons_take_tables():
    Path("-s.yaml").write_text("checks: [{metric: 'foreign_key(id, references=crm)'}]")
    result = tidemark.verify(Path("-s.yaml"), GOOD, references={"crm": polars.DataFrame({"id": [1]})}, dry_run=True)
    assert result.checks[0].broken_rows == 1
    assert not Path("tidemark.db").exists()
    compared = tidemark.compare(GOOD, polars.from_pandas(BAD), key="id")
    assert (compared.same, compared.columns, compared.examples[0].key) == (1, {"email": 1}, {"id": "2"})
    with pytest.raises(tidemark.ChecksFailed, match="1 changed"):
        compared.raise_for_status()


def test_recorded_values_come_back():
    assert tidemark.record("depth", numpy.float64(-1.5), "2026-03-09", tags={"a=b": "-c"}).points == 1
    series = pandas.DataFrame({"value": [2, 3]}, index=pandas.date_range("2026-03-10", periods=2, name="time"))
    assert tidemark.record("depth", data=series, tags={"a=b": "-c"}).points == 2
    assert [point.value for point in tidemark.history("depth", tags={"a=b": "-c"}).points] == [-1.5, 2, 3]


def test_errors_have_the_programs_message_and_hint():
    with pytest.raises(tidemark.UsageError, match="anomally") as mistake:
        tidemark.verify({"checks": [{"metric": "size", "anomally": "auto"}]}, GOOD)
    assert "'anomaly'" in mistake.value.hint
    with pytest.raises(tidemark.UsageError, match="--memory-limit"):
        tidemark.profile(GOOD, memory_limt="1GB")
    with pytest.raises(tidemark.EvaluationError, match=r"missing\.csv") as unread:
        tidemark.profile("missing.csv")
    assert unread.value.hint
    with pytest.raises(tidemark.EvaluationError, match="no column 'emial'") as partial:
        tidemark.verify({"checks": [{"metric": "size"}, {"metric": "completeness(emial)"}]}, GOOD)
    assert [check.status for check in partial.value.result.checks] == ["pass", "error"]


def test_a_notebook_shows_cells_as_text():
    marked = pandas.DataFrame({"id": [1], "<b>": ["<script>"]})
    checks = [{"name": "<script>", "metric": "size"}]
    results = [
        tidemark.verify({"checks": checks}, marked, tags={"t": "<b>"}),
        tidemark.analyze(marked, "size", by="<b>"),
        tidemark.profile(marked),
        tidemark.history(),
        tidemark.compare(marked, marked.replace("<script>", "x"), "id"),
    ]
    for result in results:
        page = result._repr_html_()
        assert "<table>" in page
        assert "&lt;b&gt;" in page
        assert "<script>" not in page

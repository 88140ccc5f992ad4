import datetime
import decimal

import pandas
import polars
import pyarrow
import pytest
import tidemark


def values(table, *metrics, **options):
    return [one.value for one in tidemark.analyze(table, metrics, **options).metrics]


def names(table):
    return [column.name for column in tidemark.profile(table).columns]


def orders():
    return pandas.DataFrame(
        {
            "id": [1, 2, 3],
            "status": pandas.Categorical(["paid", None, "paid"], categories=["paid", "unused"]),
            "amount": [1.5, float("nan"), 2.5],
            "count": pandas.array([2**60 + 1, None, 2**60], dtype="Int64"),
            "placed": pandas.to_datetime(["2026-03-09 08:00", "2026-03-09 08:30", None]).tz_localize("Asia/Tokyo"),
            "price": [decimal.Decimal("0.10"), None, decimal.Decimal("0.20")],
            "nothing": [None, None, None],
        }
    )


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: frame,
        polars.from_pandas,
        lambda frame: polars.from_pandas(frame).lazy(),
        pyarrow.Table.from_pandas,
        pyarrow.RecordBatch.from_pandas,
        lambda frame: pyarrow.Table.from_pandas(frame).to_reader(),
    ],
)
def test_each_library_gives_the_same_metrics(convert):
    expected = {
        "count_distinct(status)": 1,
        "completeness(status)": 2 / 3,
        "mean(amount)": 2,
        "range(count)": 1,
        "freshness(placed)": 1800,
        "sum(price)": 0.3,
        "completeness(nothing)": 0,
    }
    at = datetime.datetime(2026, 3, 9, tzinfo=datetime.timezone.utc)
    assert values(convert(orders()), *expected, at=at) == pytest.approx(list(expected.values()))


def test_a_time_without_a_zone_is_in_the_runs():
    frame = pandas.DataFrame({"t": [pandas.Timestamp("2026-03-09 08:00:00.000000001")]})
    assert values(frame, "freshness(t)", at=pandas.Timestamp("2026-03-09", tz="UTC"), timezone="Asia/Tokyo") == [3600]


def test_an_index_is_data_unless_it_only_counts_rows():
    frame = pandas.DataFrame({"id": [7, 8, 10], "v": [1, 2, 3]})
    assert names(frame.iloc[[0, 2, 1]]) == ["id", "v"]
    assert names(frame.set_index("id")) == ["id", "v"]
    assert names(frame.set_index("id", drop=False)) == ["id", "v"]
    assert names(frame.set_index("id", append=True)) == ["id", "v"]
    assert names(frame.rename_axis("row")) == ["row", "id", "v"]
    assert names(frame.set_axis(pandas.date_range("2026-03-09", periods=3))) == ["index", "id", "v"]
    assert names(pandas.DataFrame([[1, 2]])) == ["0", "1"]
    assert list(frame.columns) == ["id", "v"]


def test_segments_of_a_polars_enum():
    table = polars.DataFrame({"size": ["s", "l", "s"]}, schema={"size": polars.Enum(["s", "m", "l"])})
    found = tidemark.analyze(table, "size", by="size").metrics
    assert {one.tags["size"]: one.value for one in found} == {"s": 2, "l": 1}


def test_a_table_without_rows_is_not_green():
    assert tidemark.verify({"checks": [{"metric": "primary_key(id)"}]}, orders().iloc[:0]).status == "fail"


@pytest.mark.parametrize("digits", [40, 50, 76])
def test_a_very_long_decimal_is_right_or_refused(digits):
    table = pyarrow.table({"v": pyarrow.array([decimal.Decimal("-12.50")], pyarrow.decimal256(digits, 2)), "n": [1]})
    assert values(table, "sum(n)") == [1]
    if digits == 76:
        assert values(table, "sum(v)") == [-12.5]
    else:
        with pytest.raises(tidemark.EvaluationError, match="more than 38 digits"):
            values(table, "sum(v)")


def test_what_is_no_table_is_refused():
    with pytest.raises(TypeError, match="not list"):
        tidemark.profile([1, 2])
    with pytest.raises(TypeError, match="not Series"):
        tidemark.profile(pandas.Series([1]))


def test_lengths_of_time_are_seconds_and_periods_their_start():
    frame = pandas.DataFrame({"wait": pandas.to_timedelta(["1500ms", None])})
    for table in (frame, frame.astype("timedelta64[ms]"), polars.from_pandas(frame), pyarrow.table(frame)):
        assert values(table, "sum(wait)", "completeness(wait)") == [1.5, 0.5]
    months = pandas.DataFrame({"month": pandas.period_range("2026-01", periods=3, freq="M")})
    assert values(months, "freshness(month)", at="2026-03-02") == [86400]


def test_what_has_no_one_type_is_text():
    frame = pandas.DataFrame(
        {"mixed": [1, "abc", None], "band": pandas.cut([1, 5, 9], [0, 5]), "user": [{"id": 1}] * 3}
    )
    metrics = ("max_length(mixed)", "completeness(mixed)", "completeness(band)", "sum(user.id)")
    assert values(frame, *metrics) == pytest.approx([3, 2 / 3, 2 / 3, 3])


def test_names_that_differ_only_in_case_are_not_mistaken():
    frame = pandas.DataFrame({"email": ["a"], "Email": [None]})
    assert values(frame, "completeness(email)") == [1]
    with pytest.raises(tidemark.EvaluationError, match="two columns"):
        values(frame, "completeness(Email)")


def test_the_file_is_private(temporary):
    modes = []

    class Spy:
        def __arrow_c_stream__(self, requested_schema=None):
            modes.extend(folder.stat().st_mode & 0o777 for folder in temporary.iterdir())
            return pyarrow.table({"v": [1]}).__arrow_c_stream__(requested_schema)

    assert values(Spy(), "size") == [1]
    assert modes == [0o700]

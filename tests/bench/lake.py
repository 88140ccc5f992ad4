"""Times lakehouse tables, S3 and many tables beside their baselines. scripts/bench runs it with the right Python."""

import contextlib
import functools
import json
import os
import pathlib
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import pyarrow as pa
import pyarrow.parquet as pq
from bucket import bucket, relay

HERE = pathlib.Path(__file__).parent
PROGRAM, DUCKDB = (os.path.abspath(path) for path in sys.argv[1:3])
METRICS = [word for metric in (HERE / "metrics.txt").read_text().splitlines() for word in ("--metric", metric)]


def run(*words: str) -> float:
    """Returns the peak memory in megabytes."""
    with subprocess.Popen([PROGRAM, *words], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"failed: {' '.join(words[:3])}")
    return usage.ru_maxrss / 1024


def seconds(work: Callable[[], object]) -> float:
    start = time.monotonic()
    work()
    return time.monotonic() - start


def compare(name: str, subject: Callable[[], object], baseline: Callable[[], object], rounds: int = 5) -> None:
    pairs = [(seconds(subject), seconds(baseline)) for _ in range(rounds)]
    own, other = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"{name}: {statistics.median(a / b for a, b in pairs):.2f} ({own:.2f} s, {other:.2f} s)", flush=True)


def orders(rows: int, path: pathlib.Path) -> None:
    sql = (HERE / "orders.sql").read_text().replace("$ROWS", str(rows))
    subprocess.run([DUCKDB, f"{sql} COPY orders TO '{path}'"], check=True, stdout=subprocess.DEVNULL)


def against_glob(name: str, table: str, metrics: list[str]) -> None:
    """The live files are linked elsewhere, since a glob within a table reads its log too."""
    live = pathlib.Path(table + "-live")
    live.mkdir()
    for number, path in enumerate(pathlib.Path(table).rglob("*.parquet")):
        os.link(path, live / f"{number}.parquet")
    compare(f"{name} / a glob", lambda: run("analyze", table, *metrics), lambda: run("analyze", f"{live}/*.parquet", *metrics))


def small_files(folder: pathlib.Path, count: int) -> list[pathlib.Path]:
    folder.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table({"n": range(100)}), "small.parquet")
    return [pathlib.Path(shutil.copy("small.parquet", folder / f"{number}.parquet")) for number in range(count)]


def delta() -> None:
    from deltalake import write_deltalake

    orders(500_000, pathlib.Path("part.parquet"))
    for _ in range(10):
        write_deltalake("delta", pq.read_table("part.parquet"), mode="append")
    against_glob("30 metrics, Delta, 5 million rows", "delta", METRICS)
    write_deltalake("many", pa.table({"n": [1]}))
    files = small_files(pathlib.Path("many"), 10_000)
    for version in range(100):
        adds = ({"add": {"path": path.name, "size": path.stat().st_size, "partitionValues": {}}} for path in files[version::100])
        pathlib.Path(f"many/_delta_log/{version + 1:020}.json").write_text("\n".join(map(json.dumps, adds)))
    against_glob("a sum, Delta, 10,000 files", "many", ["--metric", "sum(n)"])


def iceberg() -> None:
    from pyiceberg.catalog.sql import SqlCatalog

    catalog = SqlCatalog("local", uri="sqlite:///:memory:", warehouse=pathlib.Path.cwd().as_uri())
    catalog.create_namespace("shop")
    orders(500_000, pathlib.Path("part.parquet"))
    part = pq.read_table("part.parquet")
    table = catalog.create_table("shop.orders", part.schema)
    for _ in range(10):
        table.append(part)
    against_glob("30 metrics, Iceberg, 5 million rows", "shop/orders", METRICS)
    many = catalog.create_table("shop.many", pa.schema({"n": pa.int64()}))
    many.add_files([path.absolute().as_uri() for path in small_files(pathlib.Path("shop/many/data"), 10_000)])
    against_glob("a sum, Iceberg, 10,000 files", "shop/many", ["--metric", "sum(n)"])


def s3() -> None:
    with bucket() as (folder, url):
        for name in ("orders.csv", "orders.parquet"):
            orders(5_000_000, folder / name)
            on_s3, local = (functools.partial(run, "analyze", f"{place}/{name}", *METRICS) for place in (url, folder))
            compare(f"30 metrics, {name}, S3 / local", on_s3, local)
        footer = pq.read_metadata(folder / "orders.parquet")
        place = footer.schema.names.index("amount")
        column = sum(footer.row_group(group).column(place).total_compressed_size for group in range(footer.num_row_groups))
        with relay() as between:
            run("analyze", f"{url}/orders.parquet", "--metric", "sum(amount)")
        print(f"bytes fetched for one column / its own: {sum(one.size for one in between.seen) / column:.2f}")


def tables() -> None:
    with contextlib.closing(sqlite3.connect("w.db")) as database:
        for number in range(200):
            database.execute(f"""CREATE TABLE t{number} AS WITH RECURSIVE rows(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM rows LIMIT 10000)
                                 SELECT id, 'shop ' || id % 7 AS shop, id % 997 / 10.0 AS amount, date('2026-03-09', -(id % 9) || ' days') AS day FROM rows""")
            pathlib.Path(f"t{number}.yaml").write_text(f"dataset: t{number}\nsource: {{url: w.db, table: t{number}}}\nrepository: singles.db\nevery: 1d\nchecks: [{{watch: true}}]\n")
    run("init", "w.db", "-o", "all.yaml")
    compare("200 tables, one suite / 200 runs", lambda: run("verify", "all.yaml"), lambda: [run("verify", f"t{number}.yaml") for number in range(200)], 3)
    print(f"its peak: {run('verify', 'all.yaml'):.0f} MB, or this script's own if that is more")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        {"delta": delta, "iceberg": iceberg, "s3": s3, "tables": tables}[sys.argv[3]]()

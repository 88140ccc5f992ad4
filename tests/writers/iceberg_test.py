import datetime
import pathlib
import random
import shutil
import uuid
import warnings

import pyarrow as pa
import pyarrow.parquet as pq
from bucket import bucket, relay
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.types import LongType
from sandbox import Sandbox


def some_rows(draw, table):
    count = draw.randint(1, 12)
    schema = table.schema().as_arrow()
    choices = {name: ["DE", "a b", "x=y/z", None] if name == "place" else [None, *range(9)] for name in schema.names}
    return pa.table({name: draw.choices(values, k=count) for name, values in choices.items()}, schema)


class IcebergTest(Sandbox):
    def setUp(self):
        super().setUp()
        warnings.simplefilter("ignore")
        self.catalog = SqlCatalog("local", uri="sqlite:///:memory:", warehouse=pathlib.Path.cwd().as_uri())
        self.catalog.create_namespace("shop")

    def create(self, name, columns, version=2):
        return self.catalog.create_table(f"shop.{name}", pa.schema(columns), properties={"format-version": version})

    def change_schema(self, table, action, draw):
        others = [name for name in table.schema().column_names if name not in ("place", "n")]
        with table.update_schema() as update:
            if action == "add" or not others:
                update.add_column(draw.choice([name for name in "abcdefghijklmn" if name not in [*others, "n"]]), LongType())
            elif action == "rename":
                update.rename_column(draw.choice(others), f"r{draw.randrange(10**6)}")
            elif action == "drop":
                update.delete_column(draw.choice(others))
            else:
                update.update_column("n", LongType())

    def test_each_snapshot_of_a_random_history(self):
        for seed in range(4):
            draw = random.Random(seed)
            table = self.create(f"t{seed}", {"place": pa.string(), "n": pa.int32(), "a": pa.int64()}, version=1 + (seed > 0))
            self.measures(f"shop/t{seed}", {"size": 0, "column_count": 3})
            if seed % 2:
                table.update_spec().add_identity("place").commit()
            for _ in range(14):
                action = draw.choice(["append"] * 4 + ["delete", "add", "add", "rename", "drop", "widen"])
                if action == "append":
                    table.append(some_rows(draw, table))
                elif action == "delete":
                    table.delete(f"n < {draw.randrange(9)}")
                else:
                    self.change_schema(table, action, draw)
            self.agrees_with(f"shop/t{seed}", table.scan().to_arrow())
            for snapshot in table.snapshots():
                with self.subTest(seed=seed, snapshot=snapshot.sequence_number):
                    expected = table.scan(snapshot_id=snapshot.snapshot_id).to_arrow()
                    self.agrees_with(f"shop/t{seed}", expected, "--snapshot", str(snapshot.snapshot_id))

    def test_a_column_that_is_made_anew_under_its_old_name_is_empty(self):
        table = self.create("t", {"n": pa.int64(), "a": pa.int64()})
        table.append(pa.table({"n": [1], "a": [2]}))
        table.update_schema().delete_column("a").commit()
        table.update_schema().add_column("a", LongType()).commit()
        self.measures("shop/t", {"completeness(a)": 0})

    def test_a_copy_is_read_where_it_is_and_by_any_of_its_metadata_files(self):
        table = self.create("t", {"n": pa.int64()})
        table.append(pa.table({"n": [1]}))
        first = table.metadata_location.rsplit("/", 1)[1]
        table.append(pa.table({"n": [2]}))
        shutil.move("shop/t", "moved")
        self.measures("moved", {"sum(n)": 3})
        self.measures(f"moved/metadata/{first}", {"sum(n)": 1})
        self.refuses("moved", "no snapshot '5'", "--snapshot", "5")
        manifest = next(pathlib.Path("moved/metadata").glob("*-m0.avro"))
        manifest.write_bytes(manifest.read_bytes()[:-30])
        self.refuses("moved", manifest.name)

    def test_imported_files_without_ids_go_by_their_names(self):
        table = self.create("t", {"n": pa.int64()})
        pq.write_table(pa.table({"n": [1]}), "plain.parquet")
        table.add_files([pathlib.Path("plain.parquet").absolute().as_uri()])
        table.update_schema().rename_column("n", "m").commit()
        table.append(pa.table({"m": [2]}))
        self.measures("shop/t", {"sum(m)": 3})

    def test_types(self):
        noon = datetime.datetime(2026, 3, 9, 12, tzinfo=datetime.UTC)
        rows = pa.table({"at": [noon], "wall": [noon.replace(tzinfo=None)], "user": [{"age": 3}], "tags": [["a"]]})
        rows = rows.append_column("id", pa.array([uuid.UUID(int=1).bytes], pa.binary(16)))
        table = self.create("t", rows.schema)
        table.append(rows)
        table.update_schema().add_column(("user", "height"), LongType()).commit()
        expected = {"freshness(at)": 3600, "freshness(wall)": 36_000, 'size(where="user.age = 3 AND user.height IS NULL")': 1, "completeness(id)": 1}
        self.measures("shop/t", expected, "--at", "2026-03-09T13:00:00Z", "--timezone", "Asia/Tokyo")
        table.update_schema().rename_column("user.age", "years").commit()
        self.measures("shop/t", {"sum(user.years)": 3})

    def test_names_beyond_avros_own_and_manifests_in_zstd(self):
        rows = pa.table({"größe": ["S", "L"], "user": [{"last seen": 1}, {"last seen": 2}]})
        table = self.catalog.create_table("shop.t", rows.schema, properties={"write.avro.compression-codec": "zstd"})
        table.update_spec().add_identity("größe").commit()
        table.append(rows)
        self.measures("shop/t", {"count_distinct(größe)": 2, 'sum(column="user.last seen")': 3})

    def test_a_table_that_was_dropped_and_made_again_is_not_read_as_the_old_one(self):
        old = self.create("t", {"n": pa.int64()})
        for n in range(3):
            old.append(pa.table({"n": [n]}))
        self.catalog.drop_table("shop.t")
        table = self.create("t", {"n": pa.int64()})
        table.append(pa.table({"n": [7]}))
        self.refuses("shop/t", "metadata")
        self.measures(table.metadata_location.removeprefix("file://"), {"sum(n)": 7})

    def test_a_night_on_s3_fetches_only_the_files_that_may_have_its_rows(self):
        table = self.create("t", {"day": pa.date32(), "at": pa.timestamp("us", "UTC"), "label": pa.string(), "n": pa.int64()})
        for n in (1, 2, 3):
            at = datetime.datetime(2026, 3, n, 23, 59, 59, 999999, tzinfo=datetime.UTC)
            table.append(pa.table({"day": [at.date()], "at": [at], "label": [str(at.date())], "n": [n]}, table.schema().as_arrow()))
        with bucket() as (folder, url), relay() as between:
            shutil.copytree("shop/t", folder / "t")
            self.agrees_with(f"{url}/t", table.scan().to_arrow())
            self.measures(f"{url}/t/metadata/{pathlib.Path(table.metadata_location).name}", {"sum(n)": 6})
            self.document("init", f"{url}/t", "-o", "drafted.yaml")
            for more, value, files in [*((f"time_column: {name}", 2, 1) for name in ("day", "at", "label")), ("incremental: true", 6, 3)]:
                pathlib.Path("s.yaml").write_text(f"source: {url}/t\n{more}\nchecks: [{{metric: sum(n)}}]\n")
                between.seen.clear()
                self.assertEqual(self.document("verify", "s.yaml", "--at", "2026-03-02")["checks"][0]["value"], value)
                self.assertEqual(sum(key.endswith(".parquet") for key in between.objects_read()), files, more)

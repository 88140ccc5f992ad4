import datetime
import decimal
import json
import pathlib
import random

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable, write_deltalake
from sandbox import Sandbox

PLACES = ["DE", "a b", "x=y/z", "100%", "ü", "[1]", None]


def some_rows(draw, columns):
    count = draw.randint(1, 12)
    numbers = {name: pa.array([draw.choice([None, draw.randrange(100)]) for _ in range(count)], pa.int64()) for name in columns}
    return pa.table({"place": pa.array(draw.choices(PLACES, k=count), pa.string()), "part": draw.choices([1, 2], k=count), **numbers})


def commit(version, *actions):
    pathlib.Path(f"t/_delta_log/{version:020}.json").write_text("".join(json.dumps(action) + "\n" for action in actions))


class DeltaTest(Sandbox):
    def test_each_version_of_a_random_history(self):
        for seed in range(4):
            draw, folder, columns = random.Random(seed), f"t{seed}", ["n"]
            write_deltalake(folder, some_rows(draw, columns), partition_by=["place", "part"][: seed % 3])
            for step in range(9):
                action = draw.choice(["append", "append", "delete", "add column", "compact", "checkpoint", "overwrite"])
                columns += [f"n{step}"] * (action == "add column")
                if action == "delete":
                    DeltaTable(folder).delete(f"n < {draw.randrange(100)}")
                elif action == "compact":
                    DeltaTable(folder).optimize.compact()
                elif action == "checkpoint":
                    DeltaTable(folder).create_checkpoint()
                else:
                    mode = "overwrite" if action == "overwrite" else "append"
                    write_deltalake(folder, some_rows(draw, columns), mode=mode, schema_mode="merge")
            self.agrees_with(folder, DeltaTable(folder).to_pyarrow_table())
            for version in range(DeltaTable(folder).version()):
                with self.subTest(seed=seed, version=version):
                    self.agrees_with(folder, DeltaTable(folder, version=version).to_pyarrow_table(), "--snapshot", str(version))

    def test_types_in_files_and_in_partitions(self):
        noon = datetime.datetime(2026, 3, 9, 12, tzinfo=datetime.UTC)
        row = {"at": [noon], "day": [noon.date()], "ok": [True], "price": [decimal.Decimal("1.25")], "user": [{"age": 3}], "n": [1]}
        for folder, partitions in (("plain", []), ("parted", ["at", "day", "ok", "price"])):
            write_deltalake(folder, pa.table(row), partition_by=partitions)
            expected = {"freshness(at)": 3600, "sum(price)": 1.25, "size(where=\"ok AND day = '2026-03-09' AND user.age = 3\")": 1}
            self.measures(folder, expected, "--at", "2026-03-09T13:00:00Z", "--timezone", "Asia/Tokyo")

    def test_sparks_old_timestamps_are_in_utc(self):
        table = pa.table({"at": [datetime.datetime(2026, 3, 9, 12, tzinfo=datetime.UTC)]})
        write_deltalake("t", table)
        pq.write_table(table, "t/old.parquet", use_deprecated_int96_timestamps=True)
        commit(1, {"add": {"path": "old.parquet", "size": pathlib.Path("t/old.parquet").stat().st_size, "partitionValues": {}}})
        self.measures("t", {"size": 2, "count_distinct(at)": 1}, "--timezone", "Asia/Tokyo")

    def test_a_checkpoint_stands_for_the_commits_that_were_cleaned_up(self):
        for n in range(3):
            write_deltalake("t", pa.table({"n": [n]}), mode="append")
        DeltaTable("t").create_checkpoint()
        pathlib.Path(f"t/_delta_log/{0:020}.json").unlink()
        self.measures("t", {"sum(n)": 3})
        self.refuses("t", "lacks version 0", "--snapshot", "1")
        whole = pathlib.Path(f"t/_delta_log/{2:020}.checkpoint.parquet")
        actions = pq.read_table(whole)
        whole.unlink()
        pq.write_table(actions[:2], f"t/_delta_log/{2:020}.checkpoint.{1:010}.{2:010}.parquet")
        self.refuses("t", "lacks version 0")
        pq.write_table(actions[2:], f"t/_delta_log/{2:020}.checkpoint.{2:010}.{2:010}.parquet")
        self.measures("t", {"sum(n)": 3})

    def test_what_would_give_wrong_numbers_is_refused(self):
        write_deltalake("t", pa.table({"n": [1, 2]}))
        commit(1, {"protocol": {"minReaderVersion": 3, "minWriterVersion": 7, "readerFeatures": ["somethingNew"]}})
        self.refuses("t", "somethingNew")
        actions = map(json.loads, pathlib.Path(f"t/_delta_log/{0:020}.json").read_text().splitlines())
        metadata = next(action["metaData"] for action in actions if "metaData" in action)
        commit(1, {"metaData": metadata | {"configuration": {"delta.columnMapping.mode": "name"}}})
        self.refuses("t", "damaged")  # Its columns have no physical names.
        self.measures("t", {"size": 2}, "--snapshot", "0")
        self.refuses("t", "no version 7", "--snapshot", "7")
        commit(1)
        data = next(pathlib.Path("t").glob("*.parquet"))
        data.write_bytes(data.read_bytes()[:-1])
        self.refuses("t", data.name)

    def test_a_damaged_deletion_vector_is_refused(self):
        write_deltalake("t", pa.table({"n": [1, 2]}))
        commit(1, {"protocol": {"minReaderVersion": 3, "minWriterVersion": 7, "readerFeatures": ["deletionVectors"]}})
        self.measures("t", {"size": 2})
        data = next(pathlib.Path("t").glob("*.parquet"))
        vector = {"storageType": "i", "pathOrInlineDv": "0", "sizeInBytes": 1, "cardinality": 1}
        commit(2, {"add": {"path": data.name, "size": data.stat().st_size, "partitionValues": {}, "deletionVector": vector}})
        self.refuses("t", "deletion")

    def test_a_hudi_table_is_not_taken_for_plain_files(self):
        pathlib.Path("t/.hoodie").mkdir(parents=True)
        pq.write_table(pa.table({"n": [1]}), "t/a.parquet")
        self.refuses("t", "Hudi")

    def test_a_nested_time_in_int96_is_an_instant(self):
        noon = datetime.datetime(2026, 3, 9, 12, tzinfo=datetime.UTC)
        pq.write_table(pa.table({"event": [{"at": noon}]}), "t.parquet", use_deprecated_int96_timestamps=True)
        self.measures("t.parquet", {"freshness(event.at)": 3600}, "--at", "2026-03-09T13:00:00Z", "--timezone", "Asia/Tokyo")

    def test_a_glob_leaves_out_deleted_rows(self):
        write_deltalake("t", pa.table({"n": [1, 2, 3]}))
        DeltaTable("t").delete("n = 2")
        self.measures("t/*.parquet", {"sum(n)": 4})

    def test_an_incremental_run_reads_only_new_files(self):
        pathlib.Path("s.yaml").write_text("source: {path: t, incremental: true}\nchecks: [{metric: sum(n), expect: '> 0'}]\n")

        def night(day):
            result = self.document("verify", "s.yaml", "--at", f"2026-03-0{day}")
            return result["checks"][0]["value"], " ".join(result["notices"])

        write_deltalake("t", pa.table({"n": range(10), "part": range(10)}), partition_by=["part"])
        self.assertEqual(night(1)[0], 45)
        DeltaTable("t").delete("part = 9")
        write_deltalake("t", pa.table({"n": [100], "part": [0]}), mode="append")
        value, notices = night(2)
        self.assertEqual(value, 136)
        self.assertIn("read 1 of 10 files", notices)

    def test_init_drafts_a_suite_that_passes(self):
        write_deltalake("t", pa.table({"n": range(30), "day": ["2026-03-01", "2026-03-02", "2026-03-03"] * 10}), partition_by=["day"])
        self.document("init", "t", "-o", "s.yaml")
        self.assertIn("source: t\n", pathlib.Path("s.yaml").read_text())
        self.assertNotIn("fail", [check["status"] for check in self.document("verify", "s.yaml")["checks"]])

    def test_a_night_reads_only_the_files_that_may_have_its_rows(self):
        for column, zone in (("at", datetime.UTC), ("wall", None)):
            for day in (1, 3, 4, 7):
                times = [datetime.datetime(2026, 3, day, hour, tzinfo=zone) for hour in (2, 20)]
                write_deltalake(column, pa.table({column: times, "n": [day, 10 * day]}), mode="append")
                if day == 1:
                    oldest = next(pathlib.Path(column).glob("*.parquet"))
            oldest.unlink()
            pathlib.Path("s.yaml").write_text(f"name: {column}\ndataset: {column}\nsource: {column}\ntime_column: {column}\ntimezone: Asia/Tokyo\nchecks: [{{metric: sum(n)}}]\n")
            self.assertEqual(self.document("verify", "s.yaml", "--at", "2026-03-04")["checks"][0]["value"], 34 if zone else 44)
            self.assertEqual(self.run_program("verify", "s.yaml", "--at", "2026-03-01").returncode, 3)

import datetime
import gzip
import os
import pathlib
import random
from unittest import mock

import pyarrow as pa
import pyarrow.parquet as pq
from bucket import bucket, relay
from deltalake import DeltaTable, write_deltalake
from sandbox import Sandbox


class S3Test(Sandbox):
    def setUp(self):
        super().setUp()
        self.folder, self.url = self.enterContext(bucket())
        self.relay = self.enterContext(relay())

    def put(self, key, content):
        path = self.folder / key
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, pa.Table):
            pq.write_table(content, path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def wide(self):
        draw = random.Random(1)
        return pa.table({f"c{i}": [draw.randrange(10**9) for _ in range(20_000)] for i in range(12)})

    def test_each_format(self):
        self.put("a.csv", "n\n1\n2\n")
        self.put("a.csv.gz", gzip.compress(b"n\n1\n2\n"))
        self.put("a.jsonl", '{"n": 1}\n{"n": 2}\n')
        self.put("a.parquet", pa.table({"n": [1, 2]}))
        self.put("hive/000000_0", pa.table({"n": [1, 2]}))
        for key in ("a.csv", "a.csv.gz", "a.jsonl", "a.parquet", "hive/000000_0", "hive", "hive/", "h*/*"):
            with self.subTest(key=key):
                self.measures(f"{self.url}/{key}", {"sum(n)": 3})
        self.put("large.csv", "n\n" + "1234567\n" * 1_200_000)
        self.measures(f"{self.url}/large.csv", {"size": 1_200_000, "minimum(n)": 1234567, "maximum(n)": 1234567})
        self.put("empty.csv", "")
        self.refuses(f"{self.url}/empty.csv", "empty")

    def test_keys_with_any_character(self):
        names = ["a b", "x+y", "100%", "ü", "[1]", "a&b=c", "q?", "#1", "it's", "a@b:c"]
        for name in names:
            self.put(f"my data/day=2026-03-01/{name}.parquet", pa.table({"n": [1]}))
            self.put(f"my data/day=2026-03-02/{name}.csv", "n\n1\n")
        self.measures(f"{self.url}/my data/day=2026-03-01/*.parquet", {"size": len(names)})
        self.measures(f"{self.url}/my data/*/*.csv", {"size(where=\"day = '2026-03-02'\")": len(names)})

    def test_a_listing_of_several_pages(self):
        for n in range(2100):
            self.put(f"t/part {n}.csv", f"n\n{n}\n")
        self.measures(f"{self.url}/t/*.csv", {"size": 2100, "sum(n)": sum(range(2100))})
        self.assertEqual(sum("continuation-token" in one.path for one in self.relay.seen), 2)

    def test_one_column_costs_its_own_bytes(self):
        table = self.wide()
        self.put("w.parquet", table)
        self.measures(f"{self.url}/w.parquet", {"sum(c3)": sum(table["c3"].to_pylist())})
        column = pq.read_metadata(self.folder / "w.parquet").row_group(0).column(3).total_compressed_size
        self.assertLess(sum(one.size for one in self.relay.seen), 2 * column)

    def test_each_request_may_fail_twice(self):
        table = self.wide()
        self.put("t/w.parquet", table)
        self.put("t/w.csv", "c3\n" + "1\n" * 50_000)

        def fault(exchange):
            same = [one for one in self.relay.seen if (one.path, one.headers.get("range")) == (exchange.path, exchange.headers.get("range"))]
            return {1: 503, 2: "cut"}.get(len(same)) if "_delta_log" not in exchange.path and "metadata" not in exchange.path else None

        self.relay.fault = fault
        self.measures(f"{self.url}/t/*.parquet", {"sum(c3)": sum(table["c3"].to_pylist())})
        self.measures(f"{self.url}/t/w.csv", {"sum(c3)": 50_000})

    def test_pauses_grow_until_it_gives_up(self):
        self.relay.fault = lambda _: 500
        with mock.patch.dict(os.environ, AWS_MAX_ATTEMPTS="3"):
            self.refuses(f"{self.url}/a.csv", "answered 500")
        first, second, third = (one.at for one in self.relay.seen)
        self.assertGreaterEqual(second - first, 0.2)
        self.assertGreaterEqual(third - second, 0.4)

    def test_an_object_that_changes_meanwhile(self):
        for key, content in (("w.parquet", self.wide()), ("w.csv", "c3\n" + "1\n" * 50_000)):
            for change in (lambda path: os.utime(path, (1e9, 1e9)), lambda path: path.write_bytes(b"c3\n1\n"), pathlib.Path.unlink):
                self.put(key, content)
                pending = [change]

                def fault(exchange, key=key, pending=pending):
                    if pending and not exchange.headers.get("range", "bytes=-").startswith("bytes=-"):
                        pending.pop()(self.folder / key)

                self.relay.fault = fault
                done = self.run_program("analyze", f"{self.url}/{key}", "--metric", "sum(c3)")
                self.assertEqual(done.returncode, 3, done.stdout)
                self.assertIn("changed while it was being read", done.stdout)

    def test_each_refusal_has_its_cause_and_no_secret(self):
        self.put("a.csv", "n\n1\n")
        self.refuses("s3://no-such-bucket/a.csv", "no such bucket")
        self.refuses("s3://no-such-bucket/*.csv", "no such bucket")
        self.refuses(f"{self.url}/b.csv", "no such object")
        self.refuses(f"{self.url}/none/*.csv", "no file matches")
        self.refuses(f"{self.url}/none/", "no such object")
        pathlib.Path("s.yaml").write_text(f"source: {self.url}/a.csv\nchecks: [{{metric: size, expect: 1}}]\n")
        for wrong, cause in (
            ({"AWS_SECRET_ACCESS_KEY": "hunter2", "AWS_SESSION_TOKEN": "hunter3"}, "secret key is wrong"),
            ({"AWS_ACCESS_KEY_ID": "hunter2"}, "does not know the access key"),
            ({"AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": ""}, "no AWS credentials"),
            ({"AWS_SECRET_ACCESS_KEY": ""}, "half of an AWS key"),
        ):
            with self.subTest(cause=cause), mock.patch.dict(os.environ, wrong):
                done = self.run_program("verify", "s.yaml", "--report", "html=page.html")
                self.assertEqual(done.returncode, 3)
                self.assertIn(cause, done.stdout)
                everything = (done.stdout + done.stderr).encode() + b"".join(path.read_bytes() for path in pathlib.Path().iterdir())
                self.assertNotIn(b"hunter", everything)

    def test_a_profile_with_a_session_token(self):
        self.put("a.csv", "n\n1\n")
        key, secret, endpoint = (os.environ[f"AWS_{name}"] for name in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "ENDPOINT_URL"))
        token = "to/ken+" * 200 + "=="
        pathlib.Path("credentials").write_bytes(f"[other]\r\n[night]\r\naws_access_key_id={key}\r\naws_secret_access_key = {secret}\r\naws_session_token = {token}\r\n".encode())
        pathlib.Path("config").write_text(f"[profile night]\nregion = eu-west-1\nservices = mine\n[services mine]\ns3 =\n  endpoint_url = {endpoint}/\n")
        variables = {"PATH": os.environ["PATH"], "AWS_PROFILE": "night", "AWS_CONFIG_FILE": "config", "AWS_SHARED_CREDENTIALS_FILE": "credentials"}
        with mock.patch.dict(os.environ, variables, clear=True):
            self.measures(f"{self.url}/a.csv", {"size": 1})
        self.assertEqual(self.relay.seen[0].headers["x-amz-security-token"], token)
        self.assertRegex(self.relay.seen[0].headers["authorization"], "/eu-west-1/s3/.*x-amz-security-token")

    def night(self, day):
        self.relay.seen.clear()
        return self.document("verify", "s.yaml", "--at", f"2026-03-0{day}")["checks"][0]["value"]

    def test_an_incremental_run_fetches_only_new_objects(self):
        pathlib.Path("s.yaml").write_text(f"source: {{path: '{self.url}/t/*.csv', incremental: true}}\nchecks: [{{metric: sum(n), expect: '> 0'}}]\n")
        for n in range(10):
            self.put(f"t/{n}.csv", f"n\n{n}\n")
        self.assertEqual(self.night(1), 45)
        self.put("t/3.csv", "n\n103\n")
        self.assertEqual(self.night(2), 145)
        self.assertEqual(self.relay.objects_read(), {"t/3.csv"})

    def test_a_night_fetches_only_its_partition(self):
        for day in range(1, 6):
            self.put(f"t/day=2026-03-0{day}/p.parquet", pa.table({"n": [day]}))
        for source in ("t/day={date}/*.parquet'\nevery: 1d", "t'\ntime_column: day"):
            pathlib.Path("s.yaml").write_text(f"repository: 'memory:'\nsource: '{self.url}/{source}\nchecks: [{{metric: sum(n), expect: '> 0'}}]\n")
            self.assertEqual(self.night(3), 3)
            self.assertEqual(self.relay.objects_read(), {"t/day=2026-03-03/p.parquet"})

    def test_a_delta_table(self):
        table = self.folder / "my table"
        days = [datetime.date(2026, 3, day) for day in (1, 2, 3)]
        write_deltalake(table, pa.table({"n": [1, 2, 3], "day": days, "place": ["a b", "x=y", "100%"]}), partition_by=["day", "place"])
        DeltaTable(table).create_checkpoint()
        DeltaTable(table).delete("n = 1")
        self.agrees_with(f"{self.url}/my table", DeltaTable(table).to_pyarrow_table())
        self.measures(f"{self.url}/my table/", {"sum(n)": 6}, "--snapshot", "0")
        self.measures(f"{self.url}/my table/**/part-*.parquet", {"sum(n)": 5})
        for more, day, value, files in (("time_column: day", 2, 2, 1), ("incremental: true", 4, 5, 2)):
            pathlib.Path("s.yaml").write_text(f"source: {self.url}/my table\n{more}\nchecks: [{{metric: sum(n), expect: '> 0'}}]\n")
            self.assertEqual(self.night(day), value)
            self.assertEqual(sum(key.startswith("my table/day=") for key in self.relay.objects_read()), files)
        write_deltalake(table, pa.table({"n": [10], "day": days[:1], "place": ["DE"]}), mode="append")
        self.assertEqual(self.night(5), 15)
        self.assertEqual(sum(key.startswith("my table/day=") for key in self.relay.objects_read()), 1)

    def test_init_and_backfill_of_dated_objects(self):
        for day in range(1, 5):
            self.put(f"nights/orders-2026-03-0{day}.csv", "n\n1\n2\n")
        self.document("init", f"{self.url}/nights", "-o", "s.yaml")
        self.assertIn(f"{self.url}/nights/orders-{{date}}.csv", pathlib.Path("s.yaml").read_text())
        self.assertEqual(self.document("backfill", "s.yaml")["periods"], 4)

    def test_a_bucket_of_tables(self):
        self.put("orders/1.parquet", pa.table({"n": [1]}))
        self.put("shops.csv", "city\nBern\n")
        self.document("init", self.url, "-o", "s.yaml")
        self.assertEqual([check["tags"]["dataset"] for check in self.document("verify", "s.yaml")["checks"]], ["orders", "shops"])

    def test_a_folder_needs_no_suite(self):
        for day in range(1, 5):
            self.put(f"nights/orders-2026-03-0{day}.csv", "n\n1\n2\n")
        self.assertIn("caught up on 3 periods", " ".join(self.document("verify", f"{self.url}/nights/")["notices"]))

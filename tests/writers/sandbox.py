"""A test in an empty folder, with the program on the path."""

import json
import os
import subprocess
import tempfile
import unittest


class Sandbox(unittest.TestCase):
    def setUp(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder)

    def run_program(self, *words):
        return subprocess.run(["tidemark", *words, "--format", "json"], capture_output=True, text=True, check=False)

    def document(self, *words):
        done = self.run_program(*words)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return json.loads(done.stdout)

    def measures(self, data, expected, *more):
        """`expected` has a value for each metric."""
        flags = [word for metric in expected for word in ("--metric", metric)]
        values = [one["value"] for one in self.document("analyze", data, *flags, *more)["metrics"]]
        self.assertEqual(dict(zip(expected, values, strict=True)), expected)

    def refuses(self, data, cause, *more):
        done = self.run_program("analyze", data, "--metric", "size", *more)
        self.assertEqual(done.returncode, 3, done.stdout)
        self.assertIn(cause, done.stdout)

    def agrees_with(self, data, table, *more):
        """Holds the program's view of the data against an Arrow table."""
        rows = table.to_pylist()
        expected = {"size": len(rows), "column_count": table.num_columns}
        for name in table.column_names if rows else ():
            values = [row[name] for row in rows if row[name] is not None]
            expected[f"completeness({name})"] = len(values) / len(rows)
            if values and isinstance(values[0], int):
                expected[f"sum({name})"] = sum(values)
            elif values and isinstance(values[0], str):
                expected[f"count_distinct({name})"] = len(set(values))
                expected[f"max_length({name})"] = max(map(len, values))
        self.measures(data, expected, *more)

import importlib.metadata
import os
import re
import runpy
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import tidemark

PROJECT = Path(__file__).parents[2]


def test_the_program_is_on_the_path_and_brings_its_libraries():
    said = subprocess.run(["tidemark", "--version"], check=True, capture_output=True, text=True).stdout
    assert said == f"tidemark {importlib.metadata.version('tidemark')}\n"
    assert subprocess.run(["tidemark", "verfy"], check=False, capture_output=True).returncode == 2
    package = Path(tidemark.__file__).parent
    assert (package / "py.typed").exists()
    assert {"duckdb", "libsodium23", "nlohmann-json3-dev"} <= {each.name for each in (package / "licences").iterdir()}
    linked = subprocess.run(["ldd", package / "bin/tidemark"], check=True, capture_output=True, text=True).stdout
    foreign = {
        name for name, path in re.findall(r"(\w[\w+-]*)\.so\S* => (\S+)", linked) if not path.startswith(str(package))
    }
    assert foreign <= {"libc", "libm", "libdl", "libpthread", "libgcc_s", "libstdc++", "libz"}


@pytest.mark.parametrize(
    ("send", "number"), [(os.kill, signal.SIGINT), (os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)]
)
def test_a_signal_ends_the_program(send, number):
    """A notebook interrupts only Python, a terminal the whole group, and a scheduler terminates."""
    os.mkfifo("suite.yaml")
    code = "import pyarrow, tidemark; tidemark.verify('suite.yaml', pyarrow.table({'v': [1]}))"
    python = subprocess.Popen(
        [sys.executable, "-c", "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); " + code],
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    with open("suite.yaml", "w"):  # Opens once the program waits for its suite.
        send(python.pid, number)
        python.communicate(timeout=60)
    assert python.returncode == -number
    with pytest.raises(ProcessLookupError):
        os.killpg(python.pid, 0)


def test_the_manuals_first_examples_run():
    page = (PROJECT / "docs/python.md").read_text().split("## Recipes")[0]
    Path("nights").symlink_to(PROJECT / "sample-data/orders/nights")
    Path("examples.py").write_text("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)))
    assert runpy.run_path("examples.py")["result"].status == "pass"

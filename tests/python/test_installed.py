import importlib.metadata
import os
import re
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
    assert subprocess.run(["tidemark", "verfy"], capture_output=True).returncode == 2
    package = Path(tidemark.__file__).parent
    assert (package / "py.typed").exists()
    linked = subprocess.run(["ldd", package / "bin/tidemark"], check=True, capture_output=True, text=True).stdout
    foreign = {name for name, path in re.findall(r"(\w[\w+-]*)\.so\S* => (\S+)", linked) if not path.startswith(str(package))}
    assert foreign <= {"libc", "libm", "libdl", "libpthread", "libgcc_s", "libstdc++", "libz"}


@pytest.mark.parametrize("in_terminal", [False, True])
def test_ctrl_c_ends_the_program(in_terminal):
    """A notebook interrupts only Python, and a terminal the whole group."""
    os.mkfifo("suite.yaml")
    code = "import pyarrow, tidemark; tidemark.verify('suite.yaml', pyarrow.table({'v': [1]}))"
    python = subprocess.Popen(
        [sys.executable, "-c", "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); " + code],
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    with open("suite.yaml", "w"):  # Opens once the program waits for its suite.
        (os.killpg if in_terminal else os.kill)(python.pid, signal.SIGINT)
        assert b"KeyboardInterrupt" in python.communicate(timeout=60)[1]
    with pytest.raises(ProcessLookupError):
        os.killpg(python.pid, 0)


def test_the_manuals_first_examples_run():
    page = (PROJECT / "docs/python.md").read_text().split("## Recipes")[0]
    Path("nights").symlink_to(PROJECT / "sample-data/orders/nights")
    scope = {}
    for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(block, scope)
    assert scope["result"].status == "pass"

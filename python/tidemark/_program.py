"""Turns keywords into flags, and runs the program."""

import json
import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from signal import SIG_DFL, SIGTERM
from typing import Any

from ._errors import EvaluationError

PROGRAM = Path(__file__).parent / "bin" / "tidemark"
_SECONDS_TO_CLEAN_UP = 10
_ON_BY_DEFAULT = ("examples", "header")


@dataclass(frozen=True)
class Reply:
    exit_code: int
    document: dict[str, Any]
    text: str


def word(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)


def flags(options: Mapping[str, object]) -> list[str]:
    """A list repeats its flag, a mapping gives KEY=VALUE, True is a bare flag, and None and False are none."""
    words = []
    for keyword, value in options.items():
        flag = "--" + keyword.replace("_", "-")
        if value is False and keyword in _ON_BY_DEFAULT:
            words.append("--no-" + keyword)
        if value is None or value is False:
            continue
        if value is True:
            words.append(flag)
            continue
        if isinstance(value, Mapping):
            given = [(word(key), word(item)) for key, item in value.items() if item is not None]
            values = [key.replace("=", "\\=") + "=" + item for key, item in given]
        elif isinstance(value, Iterable) and not isinstance(value, str):
            values = [word(item) for item in value]
        else:
            values = [word(value)]
        # Joined, so that a value that starts with a dash is no flag.
        words += [part for text in values for part in ([f"{flag}={text}"] if text else [flag, ""])]
    return words


class _Terminated(BaseException):
    pass


def _raise_terminated(_number: int, _frame: object) -> None:
    raise _Terminated


@contextmanager
def private_folder() -> Iterator[Path]:
    """Is removed also on SIGTERM, by which schedulers stop a job. Python would otherwise end on the spot."""
    takes_signal = threading.current_thread() is threading.main_thread() and signal.getsignal(SIGTERM) == SIG_DFL
    if takes_signal:
        signal.signal(SIGTERM, _raise_terminated)
    try:
        with tempfile.TemporaryDirectory(prefix="tidemark-") as folder:
            yield Path(folder)
    except _Terminated:
        signal.signal(SIGTERM, SIG_DFL)
        signal.raise_signal(SIGTERM)
        raise
    finally:
        if takes_signal:
            signal.signal(SIGTERM, SIG_DFL)


def _stop(child: subprocess.Popen[bytes]) -> None:
    """Asked first, so that it removes its temporary files and cancels its queries in a database."""
    child.terminate()
    try:
        child.wait(_SECONDS_TO_CLEAN_UP)
    finally:
        child.kill()


def run(command: str, options: Sequence[str], operands: Sequence[str], folder: Path, stdin: str = "") -> Reply:
    """`folder` is private, and is the caller's to remove."""
    report = folder / "report.txt"
    words = [str(PROGRAM), command, "--format=json", f"--report=text={report}", *options, "--", *operands]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        try:
            out, err = child.communicate(stdin.encode())
        except BaseException:
            _stop(child)
            raise
    if child.returncode not in range(4) or not out:
        ending = f"signal {-child.returncode}" if child.returncode < 0 else f"exit code {child.returncode}"
        raise EvaluationError(f"tidemark ended with {ending}, and gave no answer", err.decode(errors="replace").strip())
    text = report.read_text("utf-8", errors="replace") if report.exists() else ""
    # The folder will be gone when anyone reads this.
    return Reply(child.returncode, json.loads(out.replace(bytes(folder) + b"/", b"")), text.replace(f"{folder}/", ""))

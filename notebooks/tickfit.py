"""Runs the tickfit binary, which the TICKFIT variable names, and reads what it writes."""

import csv
import json
import os
import shlex
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from IPython.display import Markdown, display

BINARY = os.environ.get("TICKFIT", "../target/release/tickfit")


def text(command: str) -> str:
    """What `tickfit COMMAND` prints."""
    run = subprocess.run([BINARY, *shlex.split(command)], capture_output=True, text=True, check=False)
    if run.returncode:
        raise RuntimeError(run.stderr)
    return run.stdout


def result(command: str) -> Any:
    """The JSON of a command."""
    return json.loads(text(f"{command} --json"))


def analyze(arguments: str) -> Any:
    """The JSON of an analysis that leaves no files behind."""
    return result(f"analyze {arguments} --no-report --no-cache")


def analyze_csv(contents: str, options: str) -> Any:
    """The same, for a counts or events CSV given as text."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.csv")
        path.write_text(contents, encoding="utf-8")
        return analyze(f"{shlex.quote(str(path))} {options}")


def trace(simulation: str) -> list[dict[str, str]]:
    """The rows of a simulation's trace."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trace.csv")
        text(f"simulate {simulation} --trace {shlex.quote(str(path))}")
        return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def table(header: list[str], rows: Iterable[Iterable[object]]) -> None:
    """Shows a table as a cell's output."""
    lines: list[Iterable[object]] = [header, ["---"] * len(header), *rows]
    display(Markdown("\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)))

"""A function for each command."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Mapping
from csv import DictReader
from pathlib import Path
from typing import TYPE_CHECKING

from . import _reading
from ._options import AnalyzeOptions, CompareOptions, VerifyOptions, flags, literal
from ._process import StrPath, finished, output
from ._results import Analysis, Comparison, Simulation, Verification

if TYPE_CHECKING:
    from typing_extensions import Unpack


def analyze(
    *paths: StrPath, csv: str | None = None, out: StrPath | None = None, **options: Unpack[AnalyzeOptions]
) -> Analysis:
    """Fits the period to videos, image folders, CSVs or capture folders, and judges each `claim`.

    `csv` is one more input: the text of a counts or an events CSV. A report is written only if `out` names its folder.
    That no period fits is a result; input that cannot be read raises `TickfitError`.
    """
    inputs = [*map(literal, paths), *([] if csv is None else ["-"])]
    process = finished(["analyze", *_reporting(out, options), *inputs], stdin=csv or "")
    return _reading.analysis(json.loads(output(process)))


def verify(*folders: StrPath, out: StrPath | None = None, **options: Unpack[VerifyOptions]) -> Verification:
    """Reruns every capture folder at or under `folders`. `assert tickfit.verify("captures")` makes a test of it.

    A folder that cannot be run does not stop the rest: it has an `error`. If none can be run, this raises.
    """
    process = finished(["verify", *_reporting(out, options), *map(literal, folders)])
    if process.returncode == 2 and process.stdout:
        found = _reading.verification(json.loads(process.stdout))
        if 0 < found.errors < len(found.folders):
            return found
    return _reading.verification(json.loads(output(process)))


def compare(
    original: StrPath, port: StrPath | None = None, *, out: StrPath | None = None, **options: Unpack[CompareOptions]
) -> Comparison:
    """Times a port against its original, with no model and no ticks. One file holds both, side by side."""
    process = finished(["compare", *_reporting(out, options), literal(original), *([literal(port)] if port else [])])
    return _reading.comparison(json.loads(output(process)))


def simulate(engine: str, *, trace: bool = False, **options: object) -> Simulation:
    """Plays an animation as `engine` would, as in `simulate("ff8", frames=12, status=["normal", "slow"])`.

    With `trace`, each variant has a row for every call.
    """
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "trace.csv")
        printed = output(finished(["simulate", engine, "--json", *flags({**options, "trace": trace and file})]))
        calls = list(DictReader(file.read_text(encoding="utf-8").splitlines())) if trace else []
    return _reading.simulation(json.loads(printed), calls)


def _reporting(out: StrPath | None, options: Mapping[str, object]) -> list[str]:
    return flags({"json": True, "out": out, "no_report": out is None, **options})

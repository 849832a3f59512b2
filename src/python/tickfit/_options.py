"""Keywords, and the arguments that they stand for."""

import os
from collections.abc import Iterable, Mapping, Sequence
from numbers import Number
from typing import Literal, TypedDict

from ._process import StrPath

# A number, or text with a unit as the command line takes it: "35Hz", "1:23.5", "60000/1001".
Amount = float | str
Pixels = Sequence[int]

# These take one value at a time. Any other option takes a list as one value, with commas.
CLAIMS = {"claim", "claim_update", "claim_loop", "claim_length", "claim_speed"}
REPEATED = CLAIMS | {"ignore", "original_ignore", "port_ignore", "act", "grf"}


class AnalyzeOptions(TypedDict, total=False):
    claim: Amount | Sequence[Amount]
    claim_update: Amount | Sequence[Amount]
    claim_loop: Amount | Sequence[Amount]
    claim_length: Amount | Sequence[Amount]
    claim_speed: Amount | Sequence[Amount]
    quick: bool
    region: Pixels
    at: Pixels
    ignore: Pixels | Sequence[Pixels]
    ticks: float | Sequence[float]
    whole_ticks: bool
    act: StrPath | Sequence[StrPath]
    grf: StrPath | Sequence[StrPath]
    sheet: StrPath
    tag: str
    action: str
    clip: int
    fps: Amount
    from_: Amount
    to: Amount
    timer: Literal["auto", "free-running", "reset"]
    steady: bool
    render_fps: Amount
    no_cache: bool
    whole_frames: bool
    open: bool


class CompareOptions(TypedDict, total=False):
    original_region: Pixels
    original_at: Pixels
    original_ignore: Pixels | Sequence[Pixels]
    original_fps: Amount
    original_from: Amount
    original_to: Amount
    port_region: Pixels
    port_at: Pixels
    port_ignore: Pixels | Sequence[Pixels]
    port_fps: Amount
    port_from: Amount
    port_to: Amount
    video: StrPath
    no_cache: bool
    whole_frames: bool
    open: bool


class VerifyOptions(TypedDict, total=False):
    junit: StrPath
    no_cache: bool
    whole_frames: bool
    open: bool


def flags(options: Mapping[str, object]) -> list[str]:
    words = []
    for key, given in options.items():
        value = _plain(given)
        flag = "--" + key.rstrip("_").replace("_", "-")
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            items = _items(value)
            is_one_region = key.endswith("ignore") and any(isinstance(item, Number) for item in items)
            for each in items if key in REPEATED and not is_one_region else [items]:
                words.append(f"{flag}={','.join(map(_word, _items(each)))}")
    return words


def literal(path: StrPath) -> str:
    """So that a name which starts with a dash is taken for neither an option nor stdin."""
    text = os.fspath(path)
    return os.path.join(".", text) if text.startswith("-") else text


def _plain(value: object) -> object:
    """numpy's scalars and arrays as Python's own. A float32 goes as the digits that it prints."""
    if isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0:
        return [*map(_plain, _items(value))]
    item = value.item() if hasattr(value, "item") else value
    return float(str(value)) if isinstance(item, float) else item


def _items(value: object) -> list[object]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _word(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(os.fspath(value) if isinstance(value, os.PathLike) else value)

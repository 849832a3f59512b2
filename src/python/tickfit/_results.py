"""Results as objects. The names are those of the JSON, and `json` holds all of it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

Json = dict[str, Any]
Verdict = Literal["confirmed", "refuted", "undecided"]


@dataclass(frozen=True)
class Interval:
    """The values that survive. Only `low` and `high` carry a guarantee. `24 in interval` asks about one."""

    low: float
    high: float
    estimate: float

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high


@dataclass(frozen=True)
class AlsoFits(Interval):
    """Periods that a timer which resets would explain, on a display of `render_fps`."""

    render_fps: int


@dataclass(frozen=True)
class Claim:
    """A claim, judged. `expect` is a capture.toml's."""

    name: str
    verdict: Verdict
    expect: Verdict | None
    first_divergence_ms: float | None
    reason: str


@dataclass(frozen=True)
class Change:
    """When a new pose was first seen."""

    frame: int | None
    time_ms: float
    pose: int | None


@dataclass(frozen=True)
class Animation:
    """One animation's timing, by its own recording alone."""

    name: str | None
    region: list[int] | None
    ticks: list[float] | None
    tick_guesses: list[list[int]]
    period_ms: Interval | None
    loop_ms: Interval | None
    pose_holds_ms: list[float]


@dataclass(frozen=True)
class Span:
    """A part of a recording."""

    from_ms: float
    to_ms: float


@dataclass(frozen=True)
class Stretch(Span):
    """One run of one animation. It is `used` if the period rests on it."""

    region: list[int] | None
    clip: str | int
    used: bool


@dataclass(frozen=True)
class SetAside(Span):
    """What the fit does not rest on."""

    reason: Literal["late", "early", "restart", "damage"]
    lost_ms: float | None


@dataclass(frozen=True)
class OneShot(Span):
    """One play of something that does not loop."""

    region: list[int]
    name: str | None
    length_ms: Interval


@dataclass(frozen=True)
class Recording(Animation):
    """One input, and the animation analysed in it."""

    path: str
    blake3: str
    frames: int | None
    others: list[Animation]
    length_ms: Interval | None
    one_shots: list[OneShot]
    speed_px_s: Interval | None
    scroll_px_s: Interval | None
    layers_px_s: list[Interval]
    update_ms: Interval | None
    no_update: str | None
    uneven_updates: float | None
    updates_undrawn: int | None
    lost_ms: float | None
    set_aside: list[SetAside] = field(repr=False)
    stretches: list[Stretch] = field(repr=False)
    warnings: list[str]
    changes: list[Change] = field(repr=False)
    json: Json = field(repr=False)


@dataclass(frozen=True)
class Analysis:
    """What `analyze` found. If `period_ms` is None, `no_period` says why."""

    title: str
    period_ms: Interval | None
    also_fits: list[AlsoFits]
    no_period: str | None
    remarks: list[str]
    claims: list[Claim]
    recordings: list[Recording] = field(repr=False)
    json: Json = field(repr=False)

    @property
    def verdicts(self) -> list[Verdict]:
        """One for each claim: those of any capture.toml first."""
        return [claim.verdict for claim in self.claims]

    @property
    def warnings(self) -> list[str]:
        """Those of every recording."""
        return [f"{each.path}: {warning}" for each in self.recordings for warning in each.warnings]


@dataclass(frozen=True)
class Folder:
    """One capture folder, rerun; or the `error` that stopped it."""

    path: str
    error: str | None
    period_ms: Interval | None
    also_fits: list[AlsoFits]
    claims: list[Claim]


@dataclass(frozen=True)
class Verification:
    """What `verify` found. `passed` and `failed` count claims, and `errors` folders."""

    passed: int
    failed: int
    errors: int
    folders: list[Folder]
    json: Json = field(repr=False)

    def __bool__(self) -> bool:
        """Whether there were claims, every folder ran, and every claim got the verdict expected."""
        return self.passed > 0 and self.failed == self.errors == 0


@dataclass(frozen=True)
class Side:
    """The original or the port."""

    path: str
    blake3: str
    region: list[int] | None
    loop_ms: Interval | None
    update_ms: Interval | None
    warnings: list[str]


@dataclass(frozen=True)
class LoopPair:
    """Where a loop is on each side, and the port's time for it over the original's."""

    original: list[int] | None
    port: list[int] | None
    ratio: Interval | None


@dataclass(frozen=True)
class PosePair:
    """A pose's mean hold on each side, or None on a side that lacks it."""

    original_ms: float | None
    port_ms: float | None
    difference: Literal["same", "unclear", "longer", "shorter", "missing", "extra"]


@dataclass(frozen=True)
class Departure:
    """A place where the port loses time at once, or gains it if `behind_ms` is below zero."""

    original_ms: float
    port_ms: float
    behind_ms: Interval


@dataclass(frozen=True)
class Unmatched:
    """The parts of each side that the other does not show."""

    original: list[Span]
    port: list[Span]


@dataclass(frozen=True)
class Scene:
    """The two recordings as a whole. `waits` are a player's timing, and count in no other figure."""

    ratio: Interval
    drift_ms: Interval
    departures: list[Departure]
    waits: list[Departure]
    unmatched: Unmatched


@dataclass(frozen=True)
class Comparison:
    """What `compare` found. `ratio` is the port's loop time over the original's; if it is None, `no_ratio` says why."""

    ratio: Interval | None
    no_ratio: str | None
    length_ratio: Interval | None
    travel_ratio: Interval | None
    update_ratio: Interval | None
    scene: Scene | None
    verdict: Literal["differs", "keeps time", "undecided"]
    left_out: list[str]
    original: Side
    port: Side
    pairs: list[LoopPair]
    poses: list[PosePair]
    ambiguous: bool
    json: Json = field(repr=False)


@dataclass(frozen=True)
class Variant:
    """One way of playing an animation. Each engine has keys of its own, as in `variant["change_frames"]`."""

    name: str
    json: Json
    trace: list[dict[str, str]] = field(repr=False)

    def __getitem__(self, key: str) -> Any:
        return self.json[key]


@dataclass(frozen=True)
class Simulation:
    """What `simulate` played. `simulation[key]` reads the first variant."""

    variants: list[Variant]

    def __getitem__(self, key: str) -> Any:
        return self.variants[0][key]

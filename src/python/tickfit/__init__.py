"""Measures a game's animation clock from screen recordings, and judges timing claims.

    import tickfit
    result = tickfit.analyze("idle.mp4", ticks=4, claim=[24, 25])
    print(result.period_ms, result.verdicts)

Each function runs the tickfit executable. A keyword is the option of the same name, with `_` for `-`.
"""

from ._commands import analyze, compare, simulate, verify
from ._process import TickfitError, run
from ._results import (
    AlsoFits,
    Analysis,
    Animation,
    Change,
    Claim,
    Comparison,
    Departure,
    Folder,
    Interval,
    LoopPair,
    OneShot,
    PosePair,
    Recording,
    Scene,
    SetAside,
    Side,
    Simulation,
    Span,
    Stretch,
    Unmatched,
    Variant,
    Verdict,
    Verification,
)

__all__ = [
    "AlsoFits",
    "Analysis",
    "Animation",
    "Change",
    "Claim",
    "Comparison",
    "Departure",
    "Folder",
    "Interval",
    "LoopPair",
    "OneShot",
    "PosePair",
    "Recording",
    "Scene",
    "SetAside",
    "Side",
    "Simulation",
    "Span",
    "Stretch",
    "TickfitError",
    "Unmatched",
    "Variant",
    "Verdict",
    "Verification",
    "analyze",
    "compare",
    "run",
    "simulate",
    "verify",
]

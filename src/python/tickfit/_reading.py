"""From the executable's JSON to objects."""

from dataclasses import fields
from typing import Any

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
    Json,
    OneShot,
    PosePair,
    Recording,
    Scene,
    Side,
    Simulation,
    Variant,
    Verification,
)

INTERVALS = {"period_ms", "loop_ms", "length_ms", "speed_px_s", "scroll_px_s", "update_ms"}
INTERVALS |= {"ratio", "length_ratio", "travel_ratio", "drift_ms", "behind_ms"}
PARTS = {
    "also_fits": AlsoFits,
    "claims": Claim,
    "recordings": Recording,
    "others": Animation,
    "one_shots": OneShot,
    "changes": Change,
    "folders": Folder,
    "original": Side,
    "port": Side,
    "scene": Scene,
    "departures": Departure,
}


def analysis(json: Json) -> Analysis:
    return Analysis(**_fields(Analysis, json))


def verification(json: Json) -> Verification:
    return Verification(**_fields(Verification, json))


def comparison(json: Json) -> Comparison:
    def hold(stay: Json | None) -> float | None:
        return stay["hold_ms"] if stay else None

    poses = [PosePair(hold(pose["original"]), hold(pose["port"]), pose["difference"]) for pose in json["poses"]]
    return Comparison(**_fields(Comparison, json | {"poses": poses}))


def simulation(json: Json, trace: list[dict[str, str]]) -> Simulation:
    def variant(each: Json) -> Variant:
        return Variant(each["variant"], each, [call for call in trace if call["variant"] == each["variant"]])

    return Simulation([variant(each) for each in json.get("variants", [json])])


def _fields(kind: type, json: Json) -> Json:
    """Only the keys that `kind` has, since a later executable may add more."""
    return {field.name: json if field.name == "json" else _value(field.name, json) for field in fields(kind)}


def _value(key: str, json: Json) -> Any:
    value, kind = json[key], Interval if key in INTERVALS else PARTS.get(key)
    if kind is None or value is None:
        return value
    return [kind(**_fields(kind, item)) for item in value] if isinstance(value, list) else kind(**_fields(kind, value))

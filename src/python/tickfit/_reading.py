"""From the executable's JSON to objects."""

from dataclasses import fields, is_dataclass, replace
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from ._results import Analysis, Comparison, Json, Simulation, Variant, Verification

_hints = cache(get_type_hints)


def analysis(json: Json) -> Analysis:
    return Analysis(**_fields(Analysis, json))


def verification(json: Json) -> Verification:
    return Verification(**_fields(Verification, json))


def comparison(json: Json) -> Comparison:
    def held(pose: Json) -> Json:
        return pose | {f"{side}_ms": pose[side] and pose[side]["hold_ms"] for side in ("original", "port")}

    return replace(Comparison(**_fields(Comparison, json | {"poses": [*map(held, json["poses"])]})), json=json)


def simulation(json: Json, trace: list[dict[str, str]]) -> Simulation:
    def variant(each: Json) -> Variant:
        return Variant(each["variant"], each, [call for call in trace if call["variant"] == each["variant"]])

    return Simulation([variant(each) for each in json.get("variants", [json])])


def _fields(kind: type, json: Json) -> Json:
    """Only the keys that `kind` has, since a later executable may add more."""
    hints = _hints(kind)
    return {
        name: json if name == "json" else _value(hints[name], json[name]) for name in (it.name for it in fields(kind))
    }


def _value(kind: Any, value: Any) -> Any:
    if value is None:
        return None
    if get_origin(kind) is UnionType:
        return _value(get_args(kind)[0], value)
    if get_origin(kind) is list:
        return [_value(get_args(kind)[0], item) for item in value]
    return kind(**_fields(kind, value)) if isinstance(kind, type) and is_dataclass(kind) else value

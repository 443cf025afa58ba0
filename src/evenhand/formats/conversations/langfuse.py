"""Langfuse's traces, as its pages download them and its API returns them."""

from collections.abc import Iterable, Iterator
from typing import Any

from evenhand.formats.conversations import openinference, traces
from evenhand.formats.conversations.loose_json import Object, decoded, dig, first, objects, text_of
from evenhand.formats.conversations.messages import messages_in
from evenhand.formats.conversations.traces import Step, Trace
from evenhand.formats.conversations.transcript import Found, LeftOut

NAME = "Langfuse traces"
WHY_EMPTY = "no trace or generation has an input; check that Langfuse captures inputs and outputs"

_KINDS = {"GENERATION": "model", "TOOL": "tool", "RETRIEVER": "tool"}
_COLUMNS = {
    "timestamp": "time",
    "name": "trace_name",
    "userId": "user_id",
    "tags": "tags",
    "environment": "environment",
    "release": "release",
    "version": "version",
}
_TELEMETRY = ("attributes", "resourceAttributes", "scope")


def recognises(entry: Object) -> bool:
    observations = entry.get("observations")
    has_trace = dig(entry, "trace", "id") or any("traceId" in o for o in objects(observations))
    return isinstance(observations, list) and bool(has_trace)


def conversations(entries: Iterable[Object], left_out: LeftOut) -> Iterator[Found]:
    whole = {trace.id: trace for trace in map(_trace, entries)}.values()
    in_order = sorted(whole, key=lambda trace: text_of(trace.columns["time"]))
    return traces.conversations(in_order, left_out)


def _trace(entry: Object) -> Trace:
    trace = entry["trace"] if isinstance(entry.get("trace"), dict) else entry
    observations = sorted(
        objects(entry.get("observations")), key=lambda each: text_of(each.get("startTime"))
    )
    metadata = decoded(trace.get("metadata"))
    own = metadata if isinstance(metadata, dict) else {}
    return Trace(
        id=text_of(trace.get("id")),
        session=text_of(trace.get("sessionId")),
        steps=list(map(_step, observations)),
        input=trace.get("input"),
        output=trace.get("output"),
        columns={
            **{column: trace.get(key) or None for key, column in _COLUMNS.items()},
            "model": next(filter(None, (each.get("model") for each in observations)), None),
            **{f"metadata.{key}": value for key, value in own.items() if key not in _TELEMETRY},
            **{
                f"scores.{score.get('name')}": first(score, "stringValue", "value")
                for score in objects(trace.get("scores"))
            },
        },
    )


def _step(observation: Object) -> Step:
    attributes = dig(decoded(observation.get("metadata")), "attributes")
    attributes = attributes if isinstance(attributes, dict) else {}
    span = openinference.step_fields(attributes)
    kind = _KINDS.get(text_of(observation.get("type"))) or span["kind"]
    failed = observation.get("level") == "ERROR"

    def side(key: str) -> Any:
        """The span's own messages, where Langfuse has flattened them to text."""
        is_better = kind == "model" and not messages_in(observation.get(key))
        return span[key] if is_better and messages_in(span[key]) else observation.get(key)

    output = side("output")
    return Step(
        id=text_of(observation.get("id")),
        parent=text_of(observation.get("parentObservationId")),
        kind=kind,
        name=text_of(first(attributes, "gen_ai.tool.name", "tool.name") or observation.get("name")),
        input=side("input"),
        output=output or (observation.get("statusMessage") if kind == "tool" else None),
        call_id=text_of(attributes.get("gen_ai.tool.call.id")) or None,
        failed=failed,
    )

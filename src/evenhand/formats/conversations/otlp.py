"""OpenTelemetry's spans in OTLP JSON, as a collector's file exporter writes them."""

from collections.abc import Iterable, Iterator
from typing import Any

from evenhand.formats.conversations import gen_ai, openinference, traces
from evenhand.formats.conversations.loose_json import Object, dig, first, objects, text_of, time_of
from evenhand.formats.conversations.traces import Step, Trace
from evenhand.formats.conversations.transcript import Found, LeftOut

NAME = "OpenTelemetry traces"
WHY_EMPTY = (
    "no span holds a user's message; have the instrumentation record messages on spans, "
    "as OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=span_only does"
)

_CONVENTIONS = (
    *("gen_ai.", "llm.", "openinference.", "input.", "output.", "tool.", "retrieval."),
    *("telemetry.", "logfire.", "pydantic_ai.", "session.id"),
)
_LONGEST_COLUMN = 1000
# The last of each is Grafana Tempo's.
_RESOURCES = ("resourceSpans", "resource_spans", "batches")
_SCOPES = ("scopeSpans", "scope_spans", "instrumentationLibrarySpans")


def recognises(entry: Object) -> bool:
    batches = objects(entry.get("batches"))
    is_tempos = any(first(each, *_SCOPES) for each in batches)
    return is_tempos or isinstance(first(entry, *_RESOURCES[:-1]), list)


def conversations(entries: Iterable[Object], left_out: LeftOut) -> Iterator[Found]:
    spans: dict[str, dict[str, Object]] = {}
    for span in sorted(_spans(entries), key=_start):
        spans.setdefault(span["trace"], {})[span["id"]] = span  # An exporter may send one twice.
    whole = (_trace(name, list(each.values())) for name, each in spans.items())
    return traces.conversations(whole, left_out)


def _spans(entries: Iterable[Object]) -> Iterator[Object]:
    for entry in entries:
        for resource in objects(first(entry, *_RESOURCES)):
            shared = _attributes(dig(resource, "resource", "attributes"))
            for scope in objects(first(resource, *_SCOPES)):
                for span in objects(scope.get("spans")):
                    yield {
                        **span,
                        "trace": text_of(first(span, "traceId", "trace_id")),
                        "id": text_of(first(span, "spanId", "span_id")),
                        "attributes": shared | _attributes(span.get("attributes")),
                    }


def _start(span: Object) -> int:
    stamp = text_of(first(span, "startTimeUnixNano", "start_time_unix_nano"))
    return int(stamp) if stamp.isdecimal() else 0


def _trace(name: str, spans: list[Object]) -> Trace:
    described = [_described(span["attributes"]) for span in spans]
    steps = [_step(span, fields) for span, fields in zip(spans, described, strict=True)]
    holders = [step for step in steps if step.kind is None and step.input]
    session, model = (
        text_of(next(filter(None, (fields.get(key) for fields in described)), None))
        for key in ("session", "model")
    )
    own = {
        key: value
        for key, value in spans[0]["attributes"].items()
        if not key.startswith(_CONVENTIONS) and len(text_of(value)) <= _LONGEST_COLUMN
    }
    return Trace(
        id=name,
        session=session,
        steps=steps,
        input=holders[0].input if holders else None,
        output=holders[0].output if holders else None,
        columns={
            "time": time_of(_start(spans[0])),
            "model": model,
            **{key if "." in key else f"span.{key}": value for key, value in own.items()},
        },
    )


def _described(attributes: Object) -> dict[str, Any]:
    both = (openinference.step_fields(attributes), gen_ai.step_fields(attributes))
    return {key: value for fields in both for key, value in fields.items() if value}


def _step(span: Object, fields: dict[str, Any]) -> Step:
    failed = text_of(dig(span, "status", "code")) in ("2", "STATUS_CODE_ERROR")
    is_tool = fields.get("kind") == "tool"
    return Step(
        id=span["id"],
        parent=text_of(first(span, "parentSpanId", "parent_span_id")),
        kind=fields.get("kind"),
        name=text_of(fields.get("name") or span.get("name")),
        input=fields.get("input"),
        output=fields.get("output", dig(span, "status", "message") if is_tool else None),
        call_id=text_of(fields.get("call_id")) or None,
        failed=failed,
    )


def _attributes(pairs: Any) -> Object:
    return {text_of(pair.get("key")): _value(pair.get("value")) for pair in objects(pairs)}


def _value(wrapped: Any) -> Any:
    if (array := first(wrapped, "arrayValue", "array_value")) is not None:
        return [_value(item) for item in objects(dig(array, "values"))]
    if (pairs := first(wrapped, "kvlistValue", "kvlist_value")) is not None:
        return _attributes(dig(pairs, "values"))
    return next(iter(wrapped.values()), None) if isinstance(wrapped, dict) else None

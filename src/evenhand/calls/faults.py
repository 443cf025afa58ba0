"""What the errors of model APIs mean: stop the run, try again, or give up one case."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from evenhand.calls.endpoint import Endpoint
from evenhand.calls.retry import CallError, RateLimited, Transient, retry_after
from evenhand.calls.secrets import HIDDEN, Secrets
from evenhand.domain.errors import Halt

LONGEST_QUOTE = 400

_SPENT_QUOTA = re.compile(
    r"insufficient_quota|credit.balance|spend.limit|billing_(hard_limit|error|not_active)"
    r"|reached your specified \w* ?api usage limits"
    r"|budget.?(has been )?exceeded|exceeded.?budget|key limit exceeded"
    # LiteLLM drops OpenAI's code. Gemini uses these words for a minute's quota, and names a wait.
    r"|openaiexception - you exceeded your current quota(?!.*retry in)"
)
# Gemini's also names a wait of under a minute, which does not help.
_DAILY_QUOTA = re.compile(r"per[_-]?day")
_BAD_KEY = re.compile(
    r"invalid.api.key|api.key.(is )?(not valid|invalid|expired)|valid api key"
    r"|no_db_connection"  # LiteLLM's, where only its master key can be right.
)
_NOT_LOADED = re.compile(r"failed to load (the )?model|model loading (was stopped|aborted)")
_UNKNOWN_MODEL = re.compile(
    r"model_not_found|deploymentnotfound|unknown.model|invalid.model|not a valid model"
    r"|model \S+ (not found|does not exist)|operationnotsupported|no models? loaded"
)
_FILTERED = re.compile(
    r"content.filter|content.?policy|content management policy|invalid_prompt|prohibited_content"
    r"|requires moderation|flagged|guardrail"
)
_TOO_LONG = re.compile(
    r"context.?(length|window|size|limit)|(prompt|input) is too long|request.too.large"
    r"|string_above_max_length|input token count|\bn_ctx\b"
    r"|max_(completion_)?tokens\W* is too large|max_tokens: \d+ > \d+"
)
_WAIT_IN_WORDS = re.compile(
    r"(?:try again in|retry in|retry after|retrydelay\W+) ?(?:(\d+)h)?(?:(\d+)m(?!s))?"
    r"(\d+(?:\.\d+)?) ?(ms|s)"
)
_PASSING = re.compile(
    r"overloaded|\bserver_error|temporarily unavailable|model (is unloaded|unloaded|has crashed)"
)
_FAILED_ENDINGS = ("error", "abort", "network_error", "insufficient_system_resource")
_STATUS_IN_WORDS = {
    404: re.compile(r"unexpected endpoint|no models? loaded|model_not_found"),
    429: re.compile(r"rate.?limit|too many requests|resource.exhausted"),
    401: _BAD_KEY,
    400: re.compile(r"invalid_request"),
}
_MASKED_KEY = re.compile(r"[\w-]*\*{3,}[\w-]*")


class Rejected(CallError):
    """The service would not take this request, though it might take another."""

    def __init__(self, message: str, complaint: str) -> None:
        super().__init__(message)
        self.complaint = complaint
        """The service's code, parameter and message, in lower case."""


class TooLong(Rejected):
    pass


@dataclass(frozen=True, slots=True)
class _Complaint:
    quote: str
    """What to show: the status and the service's message."""
    words: str
    """What to search."""


def fault_of(
    status: int, headers: Mapping[str, str], body: str, endpoint: Endpoint, secrets: Secrets
) -> Halt | CallError:
    """The error to raise for a reply whose status is not a success."""
    complaint = _read(status, body, secrets)
    wait = retry_after(headers)
    if status == 402 and wait is not None:
        status = 429  # OpenRouter's, when calls under way have reserved all the credit.
    return _run_fault(status, complaint, endpoint) or _case_fault(
        status, complaint, endpoint.name, wait
    )


def fault_within(
    document: Mapping[str, Any], endpoint: Endpoint, secrets: Secrets
) -> Halt | CallError | None:
    """The error to raise for a reply that has the status of a success, and reports a failure."""
    choices = document.get("choices")
    choice = choices[0] if isinstance(choices, list) and choices else None
    choice = choice if isinstance(choice, dict) else {}
    places = (document, choice, choice.get("message"))
    error = next((p["error"] for p in places if isinstance(p, dict) and p.get("error")), None)
    if error is None and document.get("object") == "error":
        error = document
    if error is None and (ending := choice.get("finish_reason")) in _FAILED_ENDINGS:
        error = f"It stopped with {choice.get('native_finish_reason') or ending!r}"
    if error is None:
        return None
    body = json.dumps({"error": error})
    code = str(error.get("code")) if isinstance(error, dict) else ""
    if not re.fullmatch(r"[45][0-9]{2}", code):
        words = body.lower()
        code = str(next((s for s, signs in _STATUS_IN_WORDS.items() if signs.search(words)), 502))
    return fault_of(int(code), {}, body, endpoint, secrets)


def _run_fault(status: int, complaint: _Complaint, endpoint: Endpoint) -> Halt | None:
    name, quote, words = endpoint.name, complaint.quote, complaint.words
    if status == 402 or _SPENT_QUOTA.search(words):
        return Halt(
            f"The quota for {name} is spent ({quote}). Add credit or raise the account's "
            "limit, then run again."
        )
    if status == 429 and _DAILY_QUOTA.search(words):
        return Halt(
            f"The daily quota for {name} is spent ({quote}). Run again when it renews, or raise it."
        )
    if status in (401, 407) or (status == 400 and _BAD_KEY.search(words)):
        return Halt(f"{name} did not accept the credentials ({quote}). {endpoint.key_fix}")
    if status == 403 and not _FILTERED.search(words):
        return Halt(f"{name} denied access ({quote}). {endpoint.key_fix}")
    if status in (404, 405) or (status == 400 and _UNKNOWN_MODEL.search(words)):
        return Halt(f"{name} was not found at {endpoint.address} ({quote}). {endpoint.model_fix}")
    if status == 400 and _NOT_LOADED.search(words):
        return Halt(f"{name} could not be loaded ({quote}). Load it on the server, then run again.")
    if 300 <= status < 400:
        return Halt(
            f"{endpoint.address} redirects elsewhere (HTTP {status}), and credentials are not "
            f"sent on. {endpoint.address_fix}"
        )
    return None


def _case_fault(status: int, complaint: _Complaint, name: str, wait: float | None) -> CallError:
    quote, words = complaint.quote, complaint.words
    if status == 429 and "request too large" not in words:
        return RateLimited(
            f"{name} is limiting the rate of calls ({quote}).", wait or _wait_in(words)
        )
    if _FILTERED.search(words):
        return CallError(f"The content filter of {name} blocked the request ({quote}).")
    if status == 413 or _TOO_LONG.search(words):
        return TooLong(
            f"The text is too long for {name} ({quote}). Shorten it, or use a model that "
            "takes more.",
            words,
        )
    # After those, since gateways and local servers report them with a 500 too.
    if status in (408, 409) or status >= 500 or _PASSING.search(words):
        return Transient(f"{name} failed ({quote}).", wait)
    return Rejected(f"{name} rejected the request ({quote}).", words)


def _wait_in(words: str) -> float | None:
    if not (match := _WAIT_IN_WORDS.search(words)):
        return None
    hours, minutes, seconds = (float(part or 0) for part in match.groups()[:3])
    return hours * 3600 + minutes * 60 + seconds / (1000 if match[4] == "ms" else 1)


def _read(status: int, body: str, secrets: Secrets) -> _Complaint:
    error = _error_in(body)
    message = str(error.get("message") or error.get("detail") or body)
    metadata = error.get("metadata")
    if isinstance(metadata, dict) and (raw := metadata.get("raw")):
        # OpenRouter says only "Provider returned error", and puts the provider's own words here.
        message += f": {raw}"
    # Secrets go before the cut, which could leave half of one.
    message = " ".join(secrets.redact(message)[: 10 * LONGEST_QUOTE].split())
    message = _MASKED_KEY.sub(HIDDEN, message).encode(errors="replace").decode()
    labels = (str(error.get(label) or "") for label in ("code", "type", "param", "details"))
    words = " ".join([*labels, message]).lower()
    if message.lower().startswith(("<!doctype", "<html")):
        message = "a web page"
    if len(message) > LONGEST_QUOTE:
        message = message[:LONGEST_QUOTE] + "…"
    return _Complaint(f"HTTP {status}: {message}".rstrip(":. "), words)


def _error_in(body: str) -> dict[str, Any]:
    try:
        error = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    if isinstance(error, list) and error:  # Gemini wraps its errors in an array.
        error = error[0]
    if isinstance(error, dict):
        error = error.get("error") or error
    return error if isinstance(error, dict) else {"message": error}

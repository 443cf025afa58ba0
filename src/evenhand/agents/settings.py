"""The `[agents.NAME]` tables of evenhand.toml. A secret appears only as a variable's name."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    PositiveInt,
    model_validator,
)

from evenhand.agents.template import placeholders
from evenhand.calls.endpoint import checked_url
from evenhand.domain.errors import EvenhandError

SECRET_NAME = re.compile(r"(?i)^(code|sig)$|(authorization|cookie|key|token|secret|password)$")
"""The name of a header, query parameter or variable whose value is a credential."""


def _variable_name(name: str) -> str:
    # Capitals only, so that a secret pasted here by mistake is refused rather than repeated.
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
        raise ValueError("give the name of an environment variable, such as SHOP_KEY")
    return name


def _address(url: str) -> str:
    try:
        return checked_url(url, "this")
    except EvenhandError as fault:
        raise ValueError(str(fault).removesuffix(".")) from None


VariableName = Annotated[str, AfterValidator(_variable_name)]
Address = Annotated[str, AfterValidator(_address)]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class AgentLimits(BaseModel):
    """How hard an agent may be driven. Flags beat the agent's table, which beats the defaults."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    concurrency: PositiveInt | None = None
    rpm: PositiveInt | None = None
    rph: PositiveInt | None = None
    timeout: Seconds | None = None
    """For one turn. Waiting for a rate limit does not count."""


class _Table(AgentLimits):
    variables: dict[str, JsonValue] = {}
    """Sent with every conversation. A case's own variables beat these."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_secrets(cls, table: Any) -> Any:
        for key in table if isinstance(table, dict) else ():
            if key not in cls.model_fields and f"{key}_env" in cls.model_fields:
                raise ValueError(
                    f"keep {key} out of this file: put it in an environment variable, "
                    f"and name that variable in {key}_env"
                )
        return table


class PythonSettings(_Table):
    type: Literal["python"] = "python"
    function: str
    """As MODULE:FUNCTION."""


class HttpSettings(_Table):
    type: Literal["http"] = "http"
    url: Address | None = None
    url_env: VariableName | None = None
    """For an address that is itself a secret, as a Power Automate trigger's is."""
    method: Literal["POST", "PUT", "GET"] = "POST"
    body: JsonValue = None
    """The request's shape; for GET, its query. None sends the utterance and any conversation."""
    headers: dict[str, str] = {}
    headers_env: dict[str, VariableName] = {}
    token_env: VariableName | None = None
    resend: bool | None = None
    """Whether a request that may have arrived is repeated. None: unless it names a conversation."""

    reply: str | None = None
    """This and the next five are paths into the answer, such as `choices.0.message.content`."""
    sources: str | None = None
    topic: str | None = None
    tools: str | None = None
    messages: str | None = None
    attachments: str | None = None

    @model_validator(mode="after")
    def _check_request(self) -> Self:
        if (self.url is None) == (self.url_env is None):
            raise ValueError("give either url or url_env")
        if self.body is not None and not placeholders(self.body) & {"utterance", "messages"}:
            raise ValueError('body needs a value that is "{utterance}" or "{messages}"')
        if self.method == "GET" and not isinstance(self.body, dict | None):
            raise ValueError("for GET, body is the query, so it must be a table")
        for name in filter(SECRET_NAME.search, self.headers):
            raise ValueError(
                f"keep the {name} header out of this file: put its value in an environment "
                "variable, and name that variable in headers_env"
            )
        return self


class ChatSettings(_Table):
    type: Literal["openai"] = "openai"
    model: str = Field(min_length=1)
    system_prompt: str | None = None
    base_url: Address | None = None
    api_key_env: VariableName | None = None
    parameters: dict[str, JsonValue] = {}
    """Further fields of the request, such as temperature."""


class DirectLineSettings(_Table):
    type: Literal["directline"] = "directline"
    secret_env: VariableName = "DIRECTLINE_SECRET"
    token_endpoint: Address | None = None
    """Used instead of a secret."""
    region: Literal["global", "europe", "india"] | None = None
    url: Address | None = None
    start_event: bool = False
    locale: str | None = None
    quiet_seconds: Seconds | None = None
    """The silence that ends a turn, as Direct Line has no signal. None goes by the case's type."""
    poll_seconds: Seconds = 1.0

    @model_validator(mode="after")
    def _check_address(self) -> Self:
        if self.region and self.url:
            raise ValueError("give either region or url, not both")
        return self


class CopilotStudioSettings(_Table):
    """A value left out here is read from COPILOT_STUDIO_ and its name in capitals."""

    type: Literal["copilot-studio"] = "copilot-studio"
    environment_id: str | None = None
    schema_name: str | None = None
    url: Address | None = None
    """The connection string, used instead of the two above."""
    cloud: Literal["prod", "gov", "high", "dod", "mooncake"] = "prod"
    tenant_id: str | None = None
    client_id: str | None = None
    sign_in: Literal["browser", "device-code"] = "browser"
    token_env: VariableName = "COPILOT_STUDIO_TOKEN"
    """Where this variable is set, its token is used and no one signs in."""
    start_event: bool = False
    locale: str | None = None


AgentSettings = Annotated[
    PythonSettings | HttpSettings | ChatSettings | DirectLineSettings | CopilotStudioSettings,
    Field(discriminator="type"),
]

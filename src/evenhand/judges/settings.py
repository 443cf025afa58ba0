"""What a user may set about a judge. None leaves the choice to the back end."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from evenhand.domain.cost import Price

AzureCredential = Literal[
    "cli",
    "developer-cli",
    "powershell",
    "browser",
    "environment",
    "workload-identity",
    "managed-identity",
]


class JudgeSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    concurrency: int | None = Field(default=None, ge=1, le=1000)
    """Calls under way at once."""
    rpm: int | None = Field(default=None, ge=1)
    """Calls started in a minute, retries included."""
    max_tokens: int | None = Field(default=None, ge=1)
    """The longest reply, a model's hidden reasoning included."""
    timeout: float | None = Field(default=None, gt=0)
    """Seconds to wait for one reply."""
    azure_credential: AzureCredential | None = None
    """Sign in to Azure with this kind of Entra credential, in place of a key."""
    prices: dict[str, Price] = Field(default_factory=dict, exclude=True)
    """The user's own, by the judge's name. A run's plan does not keep them."""

"""Fetch a model's files from the Hugging Face hub."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from evenhand.domain.errors import Halt
from evenhand.domain.fix import Fix

_MEGABYTE = 1_000_000


def download(model: str, progress: Callable[[int, int], None]) -> Path:
    """The model's folder in the hub's own cache. Progress is in megabytes."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import constants, errors, hf_hub_download
    from huggingface_hub.utils.tqdm import tqdm

    constants.HF_HUB_DISABLE_TELEMETRY = True  # In case the host program imported it first.

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: int = 1) -> None:
            self.n += n
            if (self.total or 0) > 10 * _MEGABYTE:
                progress(self.n // _MEGABYTE, self.total // _MEGABYTE)

        def update_transfer(self, *_: object, **__: object) -> None:
            """Without these, a Xet download would show a second bar, for bytes on the wire."""

        set_transfer_postfix_str = update_transfer

    def fetch(name: str) -> Path:
        return Path(hf_hub_download(model, name, tqdm_class=Bar))

    try:
        folder = fetch("config.json").parent
        fetch("tokenizer.json")
        try:
            fetch("model.safetensors")
        except errors.RemoteEntryNotFoundError:
            index = json.loads(fetch("model.safetensors.index.json").read_bytes())
            for shard in sorted(set(index["weight_map"].values())):
                fetch(shard)
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise Halt(
            f"{model} is neither a folder nor a model that the Hugging Face hub lets you read. "
            "Name one such as local:google/flan-t5-large."
        ) from error
    except errors.RemoteEntryNotFoundError as error:
        raise Halt(
            f"{model} lacks config.json, tokenizer.json or safetensors weights. "
            "Name a FLAN-T5, such as local:google/flan-t5-large."
        ) from error
    except Exception as error:  # The hub's client lets its transports' own errors through.
        raise Halt(
            f"Could not download {model} from the Hugging Face hub: {_cause(error)}. Check the "
            "connection, HTTPS_PROXY and HF_HUB_OFFLINE, then try again.",
            Fix("Or copy the model's files to a folder, and name that", judge="local:FOLDER"),
        ) from error
    return folder


def _cause(error: Exception) -> str:
    """In our own words, since the client's may hold a signed address."""
    if (response := getattr(error, "response", None)) is not None:
        return f"it answered with status {response.status_code}"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return "it could not be reached"

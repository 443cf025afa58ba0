"""Starting a project from the sample."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from evenhand.domain.errors import EvenhandError
from evenhand.formats.sheets import replacing
from evenhand.formats.text import PathName

SAMPLE = files("evenhand") / "sample"
SAMPLE_CASES = "cases.csv"
SAMPLE_RUBRIC = "trail-guide.yaml"
SETTINGS = "evenhand.toml"
LIVE_CASES = "live-cases.csv"
CONVERSATIONS = "conversations.jsonl"
_STARTER_FILES = (SAMPLE_RUBRIC, SAMPLE_CASES, LIVE_CASES, CONVERSATIONS, SETTINGS)


@dataclass(frozen=True, slots=True, kw_only=True)
class Started:
    folder: Path
    written: list[str]
    kept: list[str]
    """Files that were already there, and were left as they are."""


def init(folder: PathName = ".") -> Started:
    """Write a rubric, model-labelled cases and evenhand.toml. No file is ever overwritten."""
    home = Path(folder)
    try:
        home.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise EvenhandError(f"{home} is a file. Name a folder.") from None
    except OSError as fault:
        raise EvenhandError(f"Cannot make {home}: {fault.strerror}. Name another folder.") from None
    kept = [name for name in _STARTER_FILES if (home / name).exists()]
    written = [name for name in _STARTER_FILES if name not in kept]
    for name in written:
        with replacing(home / name) as draft:
            draft.write_bytes((SAMPLE / name).read_bytes())
    return Started(folder=home, written=written, kept=kept)

"""Files in which a conversation is not one record: traces, and Copilot Studio's transcripts."""

import re
import shutil
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

from evenhand.domain.errors import InputError
from evenhand.domain.wording import counted
from evenhand.formats import limits
from evenhand.formats.conversations import copilot_studio, langfuse, otlp
from evenhand.formats.conversations.loose_json import Object
from evenhand.formats.conversations.openai_chat import as_messages
from evenhand.formats.conversations.transcript import LeftOut, left_out_notes
from evenhand.formats.delimited import delimited_rows
from evenhand.formats.headings import ROWS_SEARCHED, heading_key
from evenhand.formats.records import Records, json_records
from evenhand.formats.text import PathName, read_bytes, refusal, text_file

_FORMATS = (otlp, langfuse, copilot_studio)
_JSON = (".json", ".jsonl", ".ndjson")
_DELIMITED = (".csv", ".tsv", ".txt")
_SAMPLED_BYTES = 256 * 1024
_SIGNS = re.compile(
    rb'(?i)"resource_?spans"|"batches"|"observations"|"trace"|"activities\\?"'
    rb"|conversation ?start ?time"
)
_MOST_MEMBERS = 10_000


def conversation_records(path: PathName) -> Records | None:
    """A record for each conversation, or None for a file in none of these formats."""
    if Path(path).suffix.lower() != ".zip":
        return _records(path, _entries(path))
    with TemporaryDirectory() as folder:
        if records := _records(path, _packed_entries(path, Path(folder))):
            return records
    raise refusal(path, "this ZIP holds no transcripts or traces; unpack it and name a file in it")


def _records(path: PathName, entries: Iterator[Object]) -> Records | None:
    head = next(entries, {})
    reader = next((each for each in _FORMATS if each.recognises(head)), None)
    if reader is None:
        return None
    left_out: LeftOut = Counter()
    records = []
    try:
        for found in reader.conversations(_own(reader, chain([head], entries), left_out), left_out):
            if any(turn.role == "user" for turn in found.turns):
                records.append({**found.columns, "conversation": as_messages(found.turns)})
            else:
                left_out["conversations with no message from a user"] += 1
    except ValueError as error:
        raise refusal(path, str(error)) from None
    except RecursionError:
        raise refusal(path, limits.TOO_DEEP) from None
    if not records:
        raise refusal(path, f"it holds {reader.NAME}, but {reader.WHY_EMPTY}")
    filled = [{k: v for k, v in record.items() if v not in (None, "")} for record in records]
    read = f"Read {counted(len(records), 'conversation')} from {reader.NAME}."
    return Records(enumerate(filled, 1), "conversation", [read, *left_out_notes(left_out)])


def _own(reader: ModuleType, entries: Iterable[Object], left_out: LeftOut) -> Iterator[Object]:
    for entry in entries:
        if reader.recognises(entry):
            yield entry
        else:
            left_out["records in another format"] += 1


def _entries(path: PathName) -> Iterator[Object]:
    """Nothing for a file whose start shows that it is an ordinary one, which is then read once."""
    suffix = Path(path).suffix.lower()
    if suffix not in _JSON + _DELIMITED:
        return
    if not _SIGNS.search(read_bytes(path, _SAMPLED_BYTES).replace(b"\0", b"")):
        return
    if suffix in _JSON:
        yield from (
            entry for _, entry in json_records(text_file(path)).entries if isinstance(entry, dict)
        )
        return
    rows = (cells for _, cells in delimited_rows(text_file(path), _is_transcript_heading))
    top = islice(rows, ROWS_SEARCHED)
    headings = next((cells for cells in top if any(map(_is_transcript_heading, cells))), [])
    yield from (dict(zip(headings, cells, strict=False)) for cells in rows)


def _packed_entries(path: PathName, folder: Path) -> Iterator[Object]:
    for file, name in _unpacked(path, folder).items():
        try:
            yield from _entries(file)
        except InputError as error:
            raise InputError(f"{name} in {path}", error.problems) from None


def _is_transcript_heading(heading: str) -> bool:
    return heading_key(heading) in ("content", "conversationstarttime")


def _unpacked(path: PathName, folder: Path) -> dict[Path, str]:
    """Each file, with its name in the archive, which is never used as a path."""
    read_bytes(path, 0)  # It names a missing file, or a large one.
    try:
        with zipfile.ZipFile(path) as archive:
            members = [
                member
                for member in archive.infolist()
                if member.filename.lower().endswith(_JSON + _DELIMITED)
                and not Path(member.filename).name.startswith(".")
            ]
            # No member yields more than the size that it states.
            if len(members) > _MOST_MEMBERS or (
                sum(member.file_size for member in members) > limits.FILE_BYTES
            ):
                limit = f"{limits.FILE_BYTES // limits.MEGABYTE} MB or {_MOST_MEMBERS:,} files"
                raise refusal(path, f"unpacked, it is over the limit of {limit}; split it")
            files = [folder / f"{n}{Path(m.filename).suffix}" for n, m in enumerate(members)]
            for member, file in zip(members, files, strict=True):
                with archive.open(member) as packed, file.open("wb") as plain:
                    shutil.copyfileobj(packed, plain)
            return {file: member.filename for file, member in zip(files, members, strict=True)}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise refusal(path, f"this ZIP cannot be opened ({error}); download it again") from None

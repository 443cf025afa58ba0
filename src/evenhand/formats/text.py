"""Files to text, whatever encoding they were saved in."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from evenhand.domain.errors import InputError, Problem
from evenhand.domain.events import note
from evenhand.formats import limits

PathName = str | PathLike[str]

# What Excel, Notepad and PowerShell write. Given every encoding to choose from, the library takes
# short Western text for Korean or Polish.
_ENCODINGS = {"utf_8": None, "utf_16": "UTF-16", "utf_32": "UTF-32", "cp1252": "Windows-1252"}
_HELD_WHOLE = (".yaml", ".yml", ".toml")
_BYTES_SAMPLED = 8 * limits.MEGABYTE

_SAVE_AS_UTF_8 = "save it as UTF-8 (in Excel, CSV UTF-8)"
UNKNOWN_ENCODING = f"this is not text in a known encoding; {_SAVE_AS_UTF_8}"
FENCE = "```"
FENCED = f"it was pasted with Markdown's {FENCE} lines around it; remove them"


def refusal(source: PathName, message: str, place: str = "") -> InputError:
    """The error for a file with one fault."""
    return InputError(str(source), [Problem(place, message)])


def read_bytes(path: PathName, most: int = -1) -> bytes:
    """The file's bytes, or the first `most` of them."""
    file = Path(path)
    try:
        if file.is_dir():
            raise refusal(path, "this is a folder; name a file in it")
        largest = limits.YAML_BYTES if file.suffix.lower() in _HELD_WHOLE else limits.FILE_BYTES
        if file.stat().st_size > largest:
            limit = largest // limits.MEGABYTE
            raise refusal(path, f"the file is larger than the limit of {limit} MB; split it")
        with file.open("rb") as stream:
            return stream.read(most)
    except FileNotFoundError:
        raise refusal(path, "there is no such file; check its name and folder") from None
    except PermissionError:
        raise refusal(
            path, "the file cannot be read; close it in other programs and check its permissions"
        ) from None
    except OSError as error:
        raise refusal(path, f"the file cannot be read: {error.strerror}") from None


@dataclass(frozen=True, slots=True)
class TextFile:
    path: PathName
    codec: str

    @property
    def encoding(self) -> str | None:
        """Its usual name, unless it is UTF-8."""
        return _ENCODINGS[self.codec]

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        """A stream of lines, with their ends as saved and no byte-order mark."""
        codec = self.codec if self.encoding else "utf-8-sig"
        try:
            with Path(self.path).open(encoding=codec, newline="") as stream:
                yield stream
        except UnicodeError:
            began = self.encoding or "UTF-8"
            message = f"it starts as {began}, and goes on in another encoding; {_SAVE_AS_UTF_8}"
            raise refusal(self.path, message) from None

    def lines(self) -> Iterator[str]:
        """A line is held whole, and split at many times its size, so its length is limited."""
        with self.open() as stream:
            while line := stream.readline(limits.LINE_CHARACTERS + 1):
                if len(line) > limits.LINE_CHARACTERS:
                    raise refusal(self.path, limits.LONG_LINE)
                yield line

    def read(self) -> str:
        with self.open() as stream:
            return stream.read()


def text_file(path: PathName) -> TextFile:
    """Notes an encoding other than UTF-8."""
    start = _start(path)
    # Valid UTF-8 needs no guess, and the library takes it for Windows-1252 if it has a few
    # zero-width spaces, as text pasted from a web page does.
    with suppress(UnicodeError):
        start.decode()
        return TextFile(path, "utf_8")
    # Without `preemptive_behaviour`, since a response may quote HTML that declares an encoding.
    match = from_bytes(start, cp_isolation=[*_ENCODINGS], preemptive_behaviour=False).best()
    if match is None:
        raise refusal(path, UNKNOWN_ENCODING)
    file = TextFile(path, match.encoding)
    doubt = " If its accents look wrong, save it as UTF-8." if file.codec == "cp1252" else ""
    note(f"{Path(path).name} is not UTF-8, so it is read as {file.encoding}.{doubt}")
    return file


def _start(path: PathName) -> bytes:
    """So that a large file is never held whole. It ends between two characters."""
    start = read_bytes(path, _BYTES_SAMPLED)
    if len(start) < _BYTES_SAMPLED:
        return start
    return start[: next((end for end in range(len(start), 0, -4) if start[end - 1] < 128), None)]


def read_text(path: PathName) -> str:
    """The file's whole text."""
    return text_file(path).read()

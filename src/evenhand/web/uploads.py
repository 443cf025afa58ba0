"""An uploaded file on disk for a while, since the readers take paths."""

import os
import re
import secrets
import shutil
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

from starlette.datastructures import UploadFile

from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import SILENT, Listener, noting
from evenhand.domain.fix import Remark

_LONGEST_NAME = 60
_SECONDS_HELD = 60 * 60
_MOST_HELD = 20
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)


class Held:
    """The file goes when this does."""

    def __init__(self, upload: object, owner: str = "") -> None:
        """Takes a form's field."""
        if not isinstance(upload, UploadFile) or not upload.filename:
            raise EvenhandError("Choose a file to upload.")
        self.name, self.owner = _harmless(upload.filename), owner
        self.token = secrets.token_urlsafe(16)
        self.chosen: list[str] | None = None
        """What its columns were last read as."""
        self.made: tuple[int, str] | None = None
        """The set that it became, and a fingerprint of that set's cases."""
        self._folder = mkdtemp(prefix="evenhand-")
        self.remove = weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        with Path(self._folder, self.name).open("wb") as copy:
            shutil.copyfileobj(upload.file, copy)

    @contextmanager
    def file(self) -> Iterator[Path]:
        """Messages name the file as the user knows it, without our folder."""
        try:
            yield Path(self._folder, self.name)
        except EvenhandError as fault:
            ours = self._folder + os.sep
            fault.args = (Remark(str(fault)).edited(lambda text: text.replace(ours, "")),)
            raise


@contextmanager
def uploaded(upload: object, listener: Listener = SILENT) -> Iterator[Path]:
    """For one request. The listener hears the notes about how the file was read."""
    held = Held(upload)
    try:
        with noting(listener.notice), held.file() as file:
            yield file
    finally:
        held.remove()


class Uploads:
    """Files that wait while a person says which column is which. The oldest give way."""

    def __init__(self) -> None:
        self._held: dict[str, tuple[Held, threading.Timer]] = {}
        self._lock = threading.Lock()

    def hold(self, upload: object, owner: str) -> Held:
        held = Held(upload, owner)
        expiry = threading.Timer(_SECONDS_HELD, self.drop, [held])
        expiry.daemon = True
        expiry.start()
        with self._lock:
            self._held[held.token] = held, expiry
            oldest = list(self._held.values())[:-_MOST_HELD]
        for old, _ in oldest:
            self.drop(old)
        return held

    def find(self, token: str, owner: str) -> Held | None:
        found = self._held.get(token)
        return found[0] if found and found[0].owner == owner else None

    def drop(self, held: Held) -> None:
        with self._lock:
            if found := self._held.pop(held.token, None):
                found[1].cancel()


def _harmless(name: str) -> str:
    """A name that stays in its folder, on Windows too."""
    last = re.split(r"[/\\]", name)[-1]
    kept = re.sub(r"[^\w .,()&+-]", "_", last)[-_LONGEST_NAME:].strip(" .")
    return f"_{kept}" if _DEVICE.match(kept) else kept or "upload"

"""An uploaded file on disk for a moment, since the readers take paths."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.datastructures import UploadFile

from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Remark

_LONGEST_NAME = 60
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)


@contextmanager
def uploaded(upload: object) -> Iterator[Path]:
    """Takes a form's field. Messages name the file as the user knows it, without our folder."""
    if not isinstance(upload, UploadFile) or not upload.filename:
        raise EvenhandError("Choose a file to upload.")
    with TemporaryDirectory(prefix="evenhand-") as folder:
        path = Path(folder, _harmless(upload.filename))
        with path.open("wb") as copy:
            shutil.copyfileobj(upload.file, copy)
        try:
            yield path
        except EvenhandError as fault:
            fault.args = (
                Remark(str(fault)).edited(lambda text: text.replace(folder + os.sep, "")),
            )
            raise


def _harmless(name: str) -> str:
    """A name that stays in its folder, on Windows too."""
    last = re.split(r"[/\\]", name)[-1]
    kept = re.sub(r"[^\w .,()&+-]", "_", last)[-_LONGEST_NAME:].strip(" .")
    return f"_{kept}" if _DEVICE.match(kept) else kept or "upload"

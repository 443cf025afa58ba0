"""A set that lives in the workspace, so that it can be edited and run without its file."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

from evenhand.domain.case import Case, CaseSet
from evenhand.domain.fix import Remark
from evenhand.domain.rating import FileRating
from evenhand.domain.reading import Reading


@dataclass(frozen=True, slots=True, kw_only=True)
class Origin:
    """The file that a set came from, and how it was understood."""

    file: str | None = None
    columns: tuple[tuple[str, str | None], ...] = ()
    """Each heading, with the field that it was read as."""
    notices: tuple[str, ...] = ()
    has_ids: bool = True

    @classmethod
    def of(cls, read: CaseSet) -> Self:
        reading = read.reading or Reading(file=read.name)
        used = ((heading, name) for name, heading in reading.columns.items())
        columns = (*used, *((heading, None) for heading in reading.unused))
        # A fix is stored without its flags, for a page to show.
        notices = tuple(Remark(notice).worded() for notice in read.notices)
        return cls(file=reading.file, columns=columns, notices=notices, has_ids=read.has_ids)

    def as_reading(self) -> Reading | None:
        if self.file is None:
            return None
        return Reading(
            file=self.file,
            columns={name: heading for heading, name in self.columns if name},
            unused=tuple(heading for heading, name in self.columns if not name),
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredSet:
    id: int
    name: str
    size: int
    reading: Origin
    created_at: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class SetCase:
    number: int
    """Orders the set, and stays the same when other cases are removed."""
    case: Case
    ratings: tuple[FileRating, ...] = ()
    """The human grades that came with it."""

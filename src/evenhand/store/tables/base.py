"""The metadata, and column types that behave alike on SQLite and Postgres."""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import PydanticSerializationError
from sqlalchemy import DateTime, Dialect, MetaData, Text, TypeDecorator

# SQLite can alter only those constraints that have names.
metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        "pk": "pk_%(table_name)s",
    }
)


def now() -> datetime:
    return datetime.now(UTC)


def _encodable(text: str) -> str:
    """Half a surrogate pair, as a cut-off emoji leaves in JSON, is not text to a database."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _unescaped(text: str | None) -> str | None:
    return text and text.replace("\uffff0", "\0").replace("\uffff1", "\uffff")


class Prose(TypeDecorator[str]):
    """Text from users or models. Postgres refuses NUL, so there it is escaped with U+FFFF."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if value is None:
            return None
        if dialect.name == "postgresql":
            value = value.replace("\uffff", "\uffff1").replace("\0", "\uffff0")
        return _encodable(value)

    def result_processor(self, dialect: Dialect, coltype: Any) -> Callable[[Any], Any] | None:
        """None spares SQLite a call for each cell that is read."""
        return _unescaped if dialect.name == "postgresql" else None


class Moment(TypeDecorator[datetime]):
    """A time, stored as UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Document(TypeDecorator[Any]):
    """A value of a Python type, as JSON. Defaults are left out, so one may never change."""

    impl = Text
    cache_ok = True

    def __init__(self, kind: Any) -> None:
        super().__init__()
        self.kind = kind

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.kind)

    def encode(self, value: Any) -> str:
        try:
            return self._adapter.dump_json(value, exclude_defaults=True).decode()
        except PydanticSerializationError:
            plain = self._adapter.dump_python(value, exclude_defaults=True)
            return _encodable(json.dumps(plain, ensure_ascii=False, default=str))

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else self.encode(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else self._adapter.validate_json(value)

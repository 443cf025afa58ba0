"""Chat messages to turns, and back."""

from evenhand.formats.conversations.messages import conversation_fields, last_exchange, read_turns
from evenhand.formats.conversations.openai_chat import as_messages

__all__ = ["as_messages", "conversation_fields", "last_exchange", "read_turns"]

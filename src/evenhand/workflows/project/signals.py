"""Being told to stop, for commands that run until they are."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType


@contextmanager
def on_signals(handler: Callable[[int, FrameType | None], None], *numbers: int) -> Iterator[None]:
    """A script gets its own handlers back. Python lets only the main thread set any."""
    is_main = threading.current_thread() is threading.main_thread()
    earlier = {number: signal.signal(number, handler) for number in numbers if is_main}
    try:
        yield
    finally:
        for number, own in earlier.items():
            signal.signal(number, own)

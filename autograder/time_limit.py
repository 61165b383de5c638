"""Interrupts code that runs for too long, such as an author's loop that never ends."""

import signal
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache


class OutOfTime(BaseException):
    """It is no `Exception`, so that the interrupted code does not catch it."""


def time_limit(seconds: float) -> AbstractContextManager[None]:
    """Raise OutOfTime in the block once it has run for this long."""
    has_signals = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
    return _by_signal(seconds) if has_signals else _by_thread(seconds)


@contextmanager
def _by_signal(seconds: float) -> Iterator[None]:
    """Counts processor time, so a busy computer stops nothing. It needs no thread, which would prevent forking."""
    _handle_signal()
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


@cache
def _handle_signal() -> None:
    """The handler may stay, since only our timer sends this signal."""

    def interrupt(*_: object) -> None:
        raise OutOfTime

    signal.signal(signal.SIGVTALRM, interrupt)


@contextmanager
def _by_thread(seconds: float) -> Iterator[None]:
    """For Windows, and for threads other than the main one."""
    from ctypes import c_ulong, py_object, pythonapi

    arguments = c_ulong(threading.get_ident()), py_object(OutOfTime)
    timer = threading.Timer(seconds, pythonapi.PyThreadState_SetAsyncExc, arguments)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()

"""Work that is put off until it is needed, and that a fork may interrupt.

A child process has only the thread that forked, so a lock that another thread held is never
released there.
"""

import os
import sys
from _thread import get_ident
from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")


class lazy(Generic[T]):
    """`functools.cached_property` without the lock that it has before Python 3.12.

    Threads that ask at once may each build the value, and all get the first that is finished.
    """

    def __init__(self, build: Callable[[Any], T]) -> None:
        self._build, self.__doc__ = build, build.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return cast(T, self)
        return cast(T, vars(instance).setdefault(self._build.__name__, self._build(instance)))


def _abandon_imports() -> None:
    """Treat the imports that lost their threads as failed, so that the child can try them again.

    Python locks each module while it is imported, and has no public way to those locks.
    """
    locks = getattr(sys.modules.get("_frozen_importlib"), "_module_locks", {})
    for name, reference in list(locks.items()):
        if getattr(reference(), "owner", None) not in (None, get_ident()):
            del locks[name]
            if getattr(getattr(sys.modules.get(name), "__spec__", None), "_initializing", False):
                del sys.modules[name]


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_abandon_imports)

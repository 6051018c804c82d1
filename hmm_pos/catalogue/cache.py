"""The folder of downloaded treebanks and of their models, which processes may share."""

import errno
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from hmm_pos._util.progress import warn

_UNWRITABLE = errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOSPC, errno.ENOTDIR, errno.EEXIST


def cache_folder() -> Path:
    if named := os.environ.get("HMM_POS_CACHE"):
        return Path(named).expanduser()
    from platformdirs import user_cache_path

    return user_cache_path("hmm_pos")


def is_offline() -> bool:
    return os.environ.get("HMM_POS_OFFLINE", "").lower() not in ("", "0", "false", "no")


@contextmanager
def making(entry: Path, name: str) -> Iterator[Path]:
    """Lock an entry of the cache, and give an empty folder in which to make it.

    Another process may have made the entry meanwhile, so look for it again. A process that is
    killed loses its lock, and the next one clears its folder. `name` is for messages.
    """
    import shutil

    from filelock import FileLock, Timeout

    scratch = cache_folder() / ".work" / f"{entry.parent.name}-{entry.name}"
    try:
        with ExitStack() as stack:
            for folder in entry.parent, scratch.parent:
                folder.mkdir(parents=True, exist_ok=True)
            lock = FileLock(f"{scratch}.lock")
            try:
                stack.enter_context(lock.acquire(timeout=0))
            except Timeout:
                warn(f"Waiting while another job prepares {name}.")
                stack.enter_context(lock)
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir()
            stack.callback(shutil.rmtree, scratch, ignore_errors=True)
            yield scratch
    except OSError as error:
        if error.errno not in _UNWRITABLE:
            raise
        raise type(error)(
            f"{name} has to be put in the cache, but {cache_folder()} cannot be written to "
            f"({error.strerror}); set HMM_POS_CACHE to a folder that can"
        ) from None

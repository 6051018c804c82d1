"""Messages and tables. Rich is imported only when there is something to draw."""

import errno
import os
import sys
from collections.abc import Iterable, Sequence

from hmm_pos._util.escaping import printable


def say(message: str) -> None:
    print(printable(message, keep="\n"), file=sys.stderr)


def is_closed_pipe(error: OSError) -> bool:
    """Whether the output's reader has left, as under `| head`. Windows reports that as EINVAL."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or on_windows


def discard_output() -> None:
    """Redirect standard output to nowhere, so that Python's flush at exit cannot fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], left: int = 1) -> None:
    """Print a table whose first `left` columns are aligned left, and the others right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for i, heading in enumerate(header):
        table.add_column(heading, justify="left" if i < left else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 1000).print(table)

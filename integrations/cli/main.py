"""The commands, and what becomes of their errors."""

import gc
import signal
import sys
from typing import Annotated

import typer

import hmm_pos

from .compare import compare
from .console import discard_output, is_closed_pipe, say
from .evaluate import evaluate
from .languages import download, languages
from .review import review
from .show import explain, info
from .tag import phrases, tag
from .train import train

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in tag, phrases, train, review, evaluate, compare, explain, info, languages, download:
    app.command()(command)


def _print_version(asked: bool) -> None:
    if asked:
        print(hmm_pos.__version__)
        raise typer.Exit


@app.callback()
def overview(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
) -> None:
    """Part-of-speech tagging with a trigram hidden Markov model."""


def main() -> None:
    # Tagging makes a list for each sentence, and no cycles for the collector to find.
    gc.set_threshold(100_000)
    # A signal becomes an exception, so that a half-written file is removed on the way out.
    for name in "SIGTERM", "SIGHUP", "SIGBREAK":
        # A signal that the platform lacks, or that `nohup` has turned off, is left alone.
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, _frame: sys.exit(128 + number))
    # Python's own standard output has the locale's encoding and, when it is unbuffered, drops
    # the rest of a short write.
    sys.stdout = open(1, "w", encoding="utf-8", errors="surrogateescape", closefd=False)  # noqa: SIM115
    try:
        try:
            app()
        finally:
            sys.stdout.flush()
    except OSError as error:
        if is_closed_pipe(error):
            discard_output()
            return
        where = "" if error.filename is None else f"{error.filename}: "
        problem = str(error.strerror or error)
        if isinstance(error, FileNotFoundError | IsADirectoryError) and ";" not in problem:
            problem += "; check the path"
        _fail(where + problem)
    except (KeyError, IndexError):
        raise  # these are bugs in hmm_pos, unlike the LookupError of a missing corpus
    except (ValueError, LookupError, ImportError, MemoryError) as error:
        _fail(str(error) or "out of memory")


def _fail(message: str) -> None:
    discard_output()
    say(f"hmm-pos: error: {message}")
    sys.exit(1)

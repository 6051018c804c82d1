"""Training says what it is doing by logging at the level INFO. The shell draws that as a bar."""

import logging

LOGGER = logging.getLogger("hmm_pos.progress")


def report(task: str, done: float) -> None:
    """Say that a task begins, with about this share of the whole training `done`."""
    LOGGER.info("%s (%d%%)", task, 100 * done, extra={"task": task, "done": done})

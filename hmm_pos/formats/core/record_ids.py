"""Ids for the records that have none of their own."""

import re
from collections.abc import Sequence
from typing import Any

from hmm_pos.formats.core.source import Source

_LIKE_OURS = re.compile(r"(record-)?([1-9]\d{0,17})")


class MadeUpId(str):
    """The id that we give a record without one, where other records have their own."""


class RecordIds:
    """Counts the records of all inputs, from 1, and names each that has no id after its number.

    That name is the bare number until a record has an id of its own, and then "record-7".
    """

    def __init__(self, others_have_ids: bool) -> None:
        self._uses_bare_numbers = not others_have_ids
        self._count = self._n_bare = 0  # the records so far, and those named by a bare number
        self._has_made_up = False
        self._lookalike: object = None  # a record's id such as "record-7"

    def filled(self, ids: Sequence[Any], source: Source) -> list[Any]:
        """The ids of the next records, with one of ours for each None."""
        return [self._next(given, source) for given in ids]

    def _next(self, given: Any, source: Source) -> Any:
        self._count += 1
        self._uses_bare_numbers &= given is None
        if self._uses_bare_numbers:
            self._n_bare = self._count
            return self._count
        self._has_made_up |= given is None
        match = _LIKE_OURS.fullmatch(str(given))
        if match and match[1]:
            self._lookalike = given
        is_taken = match and not match[1] and int(match[2]) <= self._n_bare
        if is_taken or (self._lookalike and self._has_made_up):
            name = given if is_taken else self._lookalike
            raise source.error(
                None,
                f"a record has the id {name!r}, which may also stand for a record "
                "without one; give every record an id, or name the field of ids with --id-column",
            )
        return MadeUpId(f"record-{self._count}") if given is None else given

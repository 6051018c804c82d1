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
        self._uses_bare_numbers, self._n_bare = not others_have_ids, 0
        self._is_made_up = bytearray(1)  # by record number
        self._lookalikes: set[int] = set()  # the numbers in records' own ids such as "record-7"

    def filled(self, ids: Sequence[Any], source: Source) -> list[Any]:
        """The ids of the next records, with one of ours for each None."""
        return [
            self._made_up(source) if given is None else self._checked(given, source)
            for given in ids
        ]

    def _made_up(self, source: Source) -> int | MadeUpId:
        if self._uses_bare_numbers:
            self._n_bare += 1
            return self._n_bare
        number = self._n_bare + len(self._is_made_up)
        self._is_made_up.append(True)
        if number in self._lookalikes:
            raise self._clash(f"record-{number}", source)
        return MadeUpId(f"record-{number}")

    def _checked(self, given: Any, source: Source) -> Any:
        self._uses_bare_numbers = False
        self._is_made_up.append(False)
        if match := _LIKE_OURS.fullmatch(str(given)):
            place = int(match[2]) - self._n_bare
            if not match[1]:
                if place <= 0:
                    raise self._clash(given, source)
            elif place >= len(self._is_made_up):
                self._lookalikes.add(int(match[2]))
            elif place > 0 and self._is_made_up[place]:
                raise self._clash(given, source)
        return given

    def _clash(self, name: object, source: Source) -> ValueError:
        return source.error(
            None,
            f"a record has the id {name!r}, which also stands for a record that has no id; give "
            "every record an id, or name the field of ids with --id-column",
        )

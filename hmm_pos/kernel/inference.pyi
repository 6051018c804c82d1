from collections.abc import Iterable
from typing import Any, TypeVar

from hmm_pos.kernel.decoder import Decoder

_T = TypeVar("_T")

class Posterior:
    @property
    def log_total(self) -> float: ...
    def __init__(
        self,
        decoder: Decoder[Any],
        sentence: Iterable[str],
        allowed: dict[int, tuple[int, ...]] | None = None,
        exact: bool = False,
        narrow: bool = False,
    ) -> None: ...
    def states(self) -> list[int]: ...
    def tokens(
        self,
        token_type: type[_T],
        labels: list[tuple[str, str, str]],
        classes: list[str] | None = None,
    ) -> list[_T]: ...
    def edges(self) -> list[list[tuple[int, int, int, float]]]: ...
    def terms(self) -> list[tuple[float, float, float]]: ...

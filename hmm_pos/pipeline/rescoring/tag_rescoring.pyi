from collections.abc import Mapping
from typing import Any

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos.pipeline.worker import BaseTagRescorer, WorkerPool
from hmm_pos.rescore.rescorer import Rescorer

RECORDED_CHOICE: np.dtype[Any]

class TagRescorer(BaseTagRescorer):
    template_texts: tuple[str, ...]
    def __init__(self, by_state: Array, rescorer: Rescorer) -> None: ...
    def weigh(
        self,
        workers: WorkerPool,
        sentence: list[str],
        allowed: Mapping[int, tuple[int, ...]] | None,
    ) -> tuple[list[int], dict[int, tuple[list[bytes], list[int], dict[int, Array]]]]: ...

class TagRecorder(BaseTagRescorer):
    atoms: bytearray
    choices: bytearray
    labels: bytearray
    def __init__(self, by_state: Array, margin: float) -> None: ...

from collections.abc import Collection, Sequence

class StateSets:
    def __init__(
        self, keys: Sequence[int], sets: Collection[Collection[int]], n_states: int
    ) -> None: ...

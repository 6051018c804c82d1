from hmm_pos._util.arrays import Array

def to_objects(content: Array, offsets: Array) -> Array: ...
def join_rows(
    columns: list[tuple[Array, Array, Array]],
    stops: Array,
    between_cells: bytes,
    between_rows: bytes,
    after_sentence: bytes,
) -> bytes: ...

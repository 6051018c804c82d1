ATOMS: tuple[str, ...]

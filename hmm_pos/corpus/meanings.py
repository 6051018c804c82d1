"""`describe`: what a Penn tag, a UPOS or a feature of UD means."""

from hmm_pos.data import rows_by_key

_WHOSE = {"psor": "of the possessor", "subj": "of the subject", "obj": "of the object"}


def describe(tag: str) -> str:
    """Say in plain words what a tag or a word's features mean.

    Args:
        tag: A Penn tag such as "VBZ", a UPOS, or features such as "Case=Gen|Number=Plur".

    Returns:
        The meaning. A rare feature is left as it is written.

    Raises:
        ValueError: The tag is none of those.
    """
    if not isinstance(tag, str):
        raise TypeError(f"describe takes a tag as a string, such as 'VBZ'; got {tag!r}")
    return "; ".join(_meaning_of(part.strip()) for part in tag.split("|") if part not in ("", "_"))


def _meaning_of(part: str) -> str:
    name, is_feature, values = part.partition("=")
    if not is_feature:
        if meaning := _listed(part) or _listed(part.upper()):
            return meaning
        raise ValueError(
            f"{part!r} is not a Penn tag, a UPOS or a feature; a treebank's own tags are described "
            "in its documentation, so try the word's UPOS"
        )
    name, _, whose = name.removesuffix("]").partition("[")  # as in "Number[psor]"
    title = (_listed(name) or name) + (f" ({_WHOSE.get(whose, whose)})" if whose else "")
    if values == "Yes":
        return title
    return f"{title}: " + " or ".join(_listed(f"{name}={v}") or v for v in values.split(","))


def _listed(tag: str) -> str | None:
    rows = rows_by_key("tags.tsv").get(tag)
    return rows[0][0] if rows else None

"""`describe`: what a Penn tag, a UPOS or a feature of UD means."""

from functools import cache

from hmm_pos.data import rows_of

_WHOSE = {"psor": "of the possessor", "subj": "of the subject", "obj": "of the object"}


def describe(tag: str) -> str:
    """In plain words, a tag such as "VBZ" or "ADP", or features such as "Case=Gen|Number=Plur".

    A rare feature is left as it is written. Any other tag that is not known raises ValueError.
    """
    if not isinstance(tag, str):
        raise TypeError(f"describe takes a tag as a string, such as 'VBZ'; got {tag!r}")
    return "; ".join(_meaning_of(part.strip()) for part in tag.split("|") if part not in ("", "_"))


def _meaning_of(part: str) -> str:
    meanings = _meanings()
    name, is_feature, values = part.partition("=")
    if not is_feature:
        if meaning := meanings.get(part) or meanings.get(part.upper()):
            return meaning
        raise ValueError(
            f"{part!r} is not a Penn tag, a UPOS or a feature; a treebank's own tags are described "
            "in its documentation, so try the word's UPOS"
        )
    name, _, whose = name.removesuffix("]").partition("[")  # as in "Number[psor]"
    title = meanings.get(name, name) + (f" ({_WHOSE.get(whose, whose)})" if whose else "")
    if values == "Yes":
        return title
    return f"{title}: " + " or ".join(meanings.get(f"{name}={v}", v) for v in values.split(","))


@cache
def _meanings() -> dict[str, str]:
    return {tag: meaning for tags, meaning in rows_of("tags.tsv") for tag in tags.split()}

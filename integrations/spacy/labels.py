"""Converting a corpus's labels to and from the forms that spaCy can hold."""

from spacy.parts_of_speech import IDS
from spacy.tokens import Token

from hmm_pos.corpus.tagsets import UPOS_TAGS

POS_IDS = {upos: int(IDS[upos]) for upos in (*UPOS_TAGS, "SPACE")}  # spaCy refuses any other


def features(feats: str) -> dict[str, str]:
    """Parse features for spaCy, which needs one "=" in each. A missing value becomes "Yes"."""
    parts = [feature.partition("=") for feature in feats.split("|") if feature]
    return {name: value.replace("=", ":") or "Yes" for name, _, value in parts}


def feats_of(token: Token) -> str:
    """The token's features in UD's order, which puts "Number" before "NumType"."""
    return "|".join(sorted(str(token.morph).split("|"), key=str.lower))

"""The arrays that split raw text, and the check that makes them safe to index.

Words are known by the keys of their folded spellings (see `hmm_pos.split.graphemes`).
"""

from hmm_pos._util.tables import Schema, Spec, Tables, check_schema, require

VERSION = 3  # raise it when the estimator, the classifiers' features or the layout change
N_RULES, N_ENDINGS, N_OPENINGS = 32, 16, 8  # the room for `Rule`, `Ending` and `Opening`
SEPARATOR = "\t"  # between the words of a spelling
LONGEST_SPELLING = 255  # bytes
TRAITS_COLUMN = 4  # the last column of `split_words`

SCHEMA: Schema = {
    # The default rules' scores, and the hashed weights that all the classifiers add to them.
    # All are log odds times `hmm_pos.rescore.scorer.SCALE`.
    "split_cut_scores": Spec("i2", "rule"),
    "split_end_scores": Spec("i2", "ending", N_OPENINGS),
    "split_weights": Spec("i2", "weight"),
    # The keys that open a gap to the classifier: mostly pairs of letters that the corpus cuts
    # apart. `is_open`, in `hmm_pos.split.word_boundaries`, reads them.
    "split_pair_keys": Spec("u8", "pair"),
    # Five bytes for each word: how often it was seen in all, in lower case, and with a capital
    # inside a sentence; its commonest tag; and its `Trait`s.
    "split_word_keys": Spec("u8", "word"),
    "split_words": Spec("u1", "word", TRAITS_COLUMN + 1),
    # Multiword tokens, and their respelt pieces. A token that its words spell has a bit for each
    # cut. Any other row has three spellings in `split_text`: lower case, capitalised and capitals.
    "split_token_keys": Spec("u8", "token"),
    "split_token_cuts": Spec("u8", "token"),
    "split_token_lengths": Spec("u1", "token", 3, sums_to="byte"),
    "split_text": Spec("u1", "byte"),
}


def check(tables: Tables) -> None:
    """Raise ValueError unless every shape agrees and every index is in range."""
    sizes = check_schema(tables, SCHEMA, rule=N_RULES, ending=N_ENDINGS)
    require(sizes["weight"].bit_count() == 1, "split_weights", "shape")
    # A spelling is handed on as UTF-8, so each must begin at a character.
    text, lengths = tables["split_text"], tables["split_token_lengths"].ravel().astype("i8")
    text.tobytes().decode("utf-8", "surrogatepass")  # its error is a ValueError
    first_bytes = text[(lengths.cumsum() - lengths)[lengths > 0]]
    require(not (first_bytes & 0xC0 == 0x80).any(), "split_token_lengths", "values")

"""Where sentences end if no corpus says otherwise, in log odds. Learning starts from these."""

# For a sentence end between two runs. Rows are `Ending`s and columns `Opening`s, both of
# `hmm_pos.split.sentence_features`.
OPENINGS = ("SMALL", "COMMON", "NAME", "UNSEEN", "CASELESS", "NUMERAL", "SIGNS", "TRAILER")
ENDS = {
    "OPEN":        (-8, -5, -7, -6, -7, -7, -7, -9),
    "FULL_STOP":   (-1,  5,  4,  4,  4,  3,  2, -9),
    "EXCLAIMED":   ( 1,  5,  4,  4,  4,  3,  2, -9),
    "QUOTED":      (-4,  4,  1,  2,  1,  2,  1, -9),
    "TRAILING":    (-3,  2, -1,  1, -1, -1, -1, -9),
    "ORDINAL":     (-3,  4,  2,  3,  3,  1,  1, -9),
    "INITIAL":     (-5,  1, -4, -4, -2, -4, -3, -9),
    "SHORTENED":   (-5,  2, -2, -1, -1, -4, -3, -9),
    "REFERENCE":   (-2,  4,  3,  3,  3, -5,  1, -9),
    "LEADS_ON":    (-12, -12, -12, -12, -9, -12, -9, -12),
}  # fmt: skip

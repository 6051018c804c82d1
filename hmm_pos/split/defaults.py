"""How text is split where no corpus says otherwise.

Scores are log odds. They are where learning starts, so a corpus can overrule any of them.
"""

# Abbreviations, without their last period. A title stands before a name, and needs its capital.
TITLES = """
    adm amb capt cmdr col cpl dr dra drs fr ft gen gov hon hr insp lt maj messrs mgr mlle mme mr
    mrs ms mt mx pres prof pvt rep rev sen sgt sig sr sra srta st ste supt
""".split()  # noqa: SIM905
# These abbreviations lead on to more, in any casing.
LEADING = "bzw cf e.g i.e resp subsp suppl v v.s viz vgl vs z.b".split()  # noqa: SIM905
# These abbreviations may end a sentence.
ABBREVIATIONS = """
    al approx apr assn asst aug ave blvd bros cir civ co corp crim dec dept ecc esp esq etc evid
    excl feb govt ibid inc incl intl jan jr jul jun lbs ltd misc nov oct oz ph.d proc rd sep sept
    sp spp supp tbsp thurs tsp tues univ usw
""".split()  # noqa: SIM905
# These are abbreviations before a number, and may be ordinary words elsewhere.
NUMBERED = """
    abs apt art ca ch chap ed eq eqs est ex ext fed fig figs mar max min no nos nr op para pg pp
    pt ref refs sec sect tab tel ver vol vols
""".split()  # noqa: SIM905
# If a corpus has no spacing, these are written as one word and cut into two, provided that its
# vocabulary has the parts and lacks the whole.
FUSED = ("can not", "gon na", "wan na", "got ta")

# The score of a cut between two characters, for each `hmm_pos.split.word_rules.Rule`.
CUTS = {
    "LETTERS": -5, "NUMBER": -5, "DIGIT_LETTER": -2, "LETTER_DIGIT": -3, "SIGN": -1,
    "KNOWN": -2, "REPEAT": -3, "FACE": -3, "HANDLE": -3, "INNER": -2, "DOTTED": -2,
    "IN_WORD_APOSTROPHE": -3, "CLITIC": 3, "PUNCTUATION": 4, "RANGE": 1, "RUN_ON": 2, "EMOJIS": 4,
    "PAUSE": 8,
    "COMPOUND": 2,  # unless the vocabulary keeps hyphenated words whole
    "SHORT_FORM": -4, "LAST_SHORT_FORM": -1, "INNER_PERIOD": 1, "LAST_PERIOD": 5,
    "IDEOGRAPHS": 1, "SYLLABLES": -1, "SCRIPTS": 2,
    "PROTECTED": 1,  # this score is used only where the corpus cuts most such gaps
}  # fmt: skip

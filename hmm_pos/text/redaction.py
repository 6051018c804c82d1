"""The words that a model never stores as written: addresses, file names and long numbers.

Any name with a dot in it may be a host's, whatever it ends in. So it is concealed, unless it is
spelt as an abbreviation or a date is.
"""

import re
import unicodedata

from hmm_pos.text.facts import facts

EMAIL, URL, HOST = "name@example.com", "http://example.com/", "example.com"
# The classes of file names, and of any other name with a dot, such as a newsgroup or a module.
FILE, NAME = "example-name.txt", "example.name"
LEAST_DIGITS = 7  # the length of the shortest whole telephone numbers

_FILE_ENDINGS = facts("file ending")
_SURE_DOMAINS = facts("sure domain")
_FAMILIAR = _FILE_ENDINGS | _SURE_DOMAINS

# Each pattern is bounded, or starts only where a word does, which keeps the search linear.
# A Windows login, such as ACME\ann, is in the class of e-mail addresses.
_EMAIL = re.compile(r"\w\.{0,3}@\[?[^\W_]|^mailto:|\w\w\\[^\W\d]\w", re.IGNORECASE)
_MARK_UP = re.compile(r"[^.@]*@[^\W\d]{1,2}\W*")  # a corpus's mark-up, as CHILDES's "doggie@c"
_URL = re.compile(
    r"://[\w\[]|^(?://|\\\\)\w|^www\d?\.\w|\w\w\.[a-z]{2,12}(?::\d{1,5})?(?:/[\w~?#]|[?#]\w)",
    re.IGNORECASE,
)
_BYTE, _HEX = r"(?:25[0-5]|2[0-4]\d|1\d\d|\d\d?)", "[0-9a-f]{1,4}"
_MACHINE_ADDRESS = re.compile(
    rf"""(?<!\d) {_BYTE} (?:\.{_BYTE}){{3}} (?!\d)  # IPv4
    | (?<![^\W_]) (?: {_HEX} :: (?:{_HEX})? | :: {_HEX} ) (?![^\W_])  # IPv6, shortened
    | (?<![^\W_]) (?:{_HEX}:){{5}} {_HEX}  # IPv6 in full, or a MAC address
    | (?<![\w-]) (?!T\d\d:) [a-z][\w-]+ :  # a bare name, unlike the time "T10:30",
      (?: \d{{2,5}} (?![\d:]) | [/~]/?\w )  # and a port or a path
    """,
    re.IGNORECASE | re.VERBOSE,
)
_DOTTED_NAME = re.compile(r"(?<![\w-])[\w-]+(?:\.\w[\w-]*)+(\.?)")
_ENDING = re.compile(r"[^\W\d_][^\W_]+")
_DAY_OR_YEAR = re.compile(r"\d\d?|[12]\d{3}")
_FIRST_EAST_ASIAN = "\u2e80"
_MAY_HAVE_CLASS = re.compile(r"[@:.．＠：\d\\]|//")
# A run is the text between two spaces, from its first letter or digit to its last. Chinese and
# Japanese have no spaces, so their characters count as spaces.
_SPACE = r"\s\u3000-\u9fff"
# Only training needs this pattern, which is slow to compile.
_RUN = rf"(?://|\\\\|::)?[^\W{_SPACE}](?:[^{_SPACE}]*[^\W{_SPACE}])?(?:::|\.)?"
_DIGIT = re.compile(r"\d")


def concealed(word: str) -> str:
    """The word under which this one is counted and looked up: itself, or its class.

    A long number keeps its shape, with every digit as 0.
    """
    if len(word) < 3 or not _MAY_HAVE_CLASS.search(word):
        return word
    if address := address_class(word):
        return address
    zeroed, digits = _DIGIT.subn("0", word)
    return zeroed if digits >= LEAST_DIGITS else word


def address_class(text: str) -> str:
    """The class of an address or a file name that is anywhere in the text; or ""."""
    if not _MAY_HAVE_CLASS.search(text):
        return ""
    text = (text if text.isascii() else "".join(map(_bare, text))).replace("[.]", ".")
    if _EMAIL.search(text) and "://" not in text and not _MARK_UP.fullmatch(text):
        return URL if text.startswith("\\") else EMAIL
    if _URL.search(text):
        return URL
    if _MACHINE_ADDRESS.search(text):
        return HOST
    names = (
        _name_class(m[0].rstrip(".").split("."), bool(m[1])) for m in _DOTTED_NAME.finditer(text)
    )
    return next(filter(None, names), "")


def is_name(dotted: str, only_familiar: bool) -> bool:
    """Whether a word with dots has a class. With `only_familiar`, its ending must be well known."""
    before, _, ending = dotted.rstrip(".").rpartition(".")
    only_familiar |= ending.istitle() and before.rpartition(".")[2] in _FAMILIAR  # "acme.com.Then"
    return (ending.lower() in _FAMILIAR or not only_familiar) and bool(address_class(dotted))


def without_addresses(text: str) -> str:
    """Raw text with each address as its class, before a splitter can cut one into plain words."""

    def replaced(run: re.Match[str]) -> str:
        address = address_class(run[0])
        return address + "." * run[0].endswith(".") if address else run[0]

    return re.sub(_RUN, replaced, text)


def _bare(character: str) -> str:
    """The character at its usual width, or "" if it is a mark or is invisible."""
    if unicodedata.category(character) in ("Mn", "Mc", "Cf"):
        return ""
    return unicodedata.normalize("NFKC", character) if character >= "\uff00" else character


def _name_class(labels: list[str], ends_in_dot: bool) -> str:
    """The class of a name, given as the labels between its dots; or "" if it is an ordinary word.

    The last label that starts with a letter and is longer than one character decides. So "No.1"
    and "Ph.D" have no class.
    """
    endings = [(i, m[0]) for i, label in enumerate(labels) if i and (m := _ENDING.match(label))]
    if not endings:
        return ""
    place, ending = endings[-1]
    if ending.lower() in _FILE_ENDINGS:
        return FILE
    if any(label.lower() in _SURE_DOMAINS for _, label in endings):
        return HOST
    before = labels[:place]
    is_date = len(ending) > 2 and all(map(_DAY_OR_YEAR.fullmatch, before))  # "12.jan.2020"
    is_mixed_case = not (ending.islower() or ending.isupper())  # "M.Sc", "St.Louis"
    is_cut_short = ends_in_dot and len(ending) <= 4  # "p.ex.", "op.cit."
    is_abbreviation = all(map(_is_initial, before)) and (is_mixed_case or is_cut_short)
    if is_date or is_abbreviation:
        return ""
    return HOST if len(ending) == 2 and ending.isascii() else NAME  # two letters name a country


def _is_initial(label: str) -> bool:
    """Whether a label is too short to be a name. In East Asian scripts, two characters make one."""
    return len(label) <= (2 if label < _FIRST_EAST_ASIAN else 1)


def is_class(word: str) -> bool:
    """Whether a stored word stands for a class."""
    return word in (EMAIL, URL, HOST, FILE, NAME) or word.count("0") >= LEAST_DIGITS


def classes_of(word: str) -> tuple[str, ...]:
    """The classes to look a word up under, if it has one: its own, and then those most like it."""
    counted_as = concealed(word)
    if counted_as in (EMAIL, URL, HOST):
        return counted_as, URL, EMAIL
    return () if counted_as == word else (counted_as,)

from enum import IntEnum

class Rule(IntEnum):
    COMPOUND = ...

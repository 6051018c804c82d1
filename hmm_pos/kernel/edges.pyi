from enum import IntEnum

class Ending(IntEnum):
    OPEN = ...

class Opening(IntEnum):
    SMALL = ...

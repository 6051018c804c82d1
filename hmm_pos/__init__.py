"""A fast, accurate trigram HMM part-of-speech tagger.

Start reading at `tagger` for tagging, and at `training` for training. The three stages are `split`,
`tag` (the HMM) and `lemmatize`, and `pipeline` joins them.

`__init__.pyi` lists the public names. Each is imported on first use, because every spaCy pipeline
imports this module.
"""

import os
import re
from importlib import import_module
from pkgutil import extend_path

__version__ = "0.4.0"


def _is_installed(folder: str) -> bool:
    return os.path.isdir(os.path.join(folder, "integrations"))  # in a clone, that is a level up


# Run inside a clone after `pip install .`, Python finds the clone, which lacks the compiled modules
# or has old ones. Every other module then comes from the installed copy.
if not _is_installed(__path__[0]):
    __path__ = list(filter(_is_installed, extend_path(__path__, __name__)))[:1] or __path__

with open(os.path.join(__path__[0], "__init__.pyi"), encoding="utf-8") as _file:
    _MODULES = {
        name: module for module, name in re.findall(r"from (\S+) import (\w+)", _file.read())
    }
__all__ = sorted(_MODULES)


def __dir__() -> list[str]:
    return sorted({*globals(), *_MODULES})


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'hmm_pos' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_MODULES[name]), name)
    return value

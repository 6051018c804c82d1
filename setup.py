"""Compiles every Cython module of the kernel. All other settings are in pyproject.toml."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# Arrays are checked once, as a model loads, and indexed unchecked from then on.
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "freethreading_compatible": True,  # tables are read-only, and each thread has its own worker
}
# A fused multiply-add rounds differently, and results must be the same on every processor.
FLAGS = [] if os.name == "nt" else ["-ffp-contract=off"]

modules = [
    Extension(f"hmm_pos.kernel.{path.stem}", [path.as_posix()], extra_compile_args=FLAGS)
    for path in sorted(Path("hmm_pos/kernel").glob("*.pyx"))
]
setup(ext_modules=cythonize(modules, compiler_directives=DIRECTIVES))

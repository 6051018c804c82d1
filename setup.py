"""Lists the packages and the Cython modules. All other settings are in pyproject.toml."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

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
    Extension(".".join(path.with_suffix("").parts), [path.as_posix()], extra_compile_args=FLAGS)
    for path in sorted(Path("hmm_pos").rglob("*.pyx"))
]
integrations = find_packages(include=["integrations*"])
setup(
    packages=[*find_packages(include=["hmm_pos*"]), *(f"hmm_pos.{name}" for name in integrations)],
    package_dir={"hmm_pos": "hmm_pos", "hmm_pos.integrations": "integrations"},
    ext_modules=cythonize(modules, compiler_directives=DIRECTIVES),
)

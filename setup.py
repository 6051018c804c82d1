"""Lists the packages, and builds the Cython modules. All other settings are in pyproject.toml.

The modules are built in parallel and stripped. To keep their symbols, put `-g` or a `-fsanitize`
flag in CFLAGS.
"""

import os
import re
import sys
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
JOBS = min(os.cpu_count() or 1, 8)  # capped, because each compiler needs its own memory


def extension(path: Path) -> Extension:
    module = Extension(".".join(path.with_suffix("").parts), [path.as_posix()])
    if os.name == "nt":  # MSVC neither fuses operations nor puts symbols into a module
        return module
    # A fused multiply-add rounds differently, and results must be the same on every processor.
    module.extra_compile_args.append("-ffp-contract=off")
    if "-O" not in os.environ.get("CFLAGS", ""):  # some Pythons use -O2, which unrolls less
        module.extra_compile_args.append("-O3")
    if not re.search(r"(^|\s)-(g(?!0)|fsanitize)", os.environ.get("CFLAGS", "")):
        module.extra_compile_args.append("-g0")  # overrides the -g that Python was built with
        module.extra_link_args.append("-Wl,-x" if sys.platform == "darwin" else "-s")
    return module


# Where processes are spawned, as on Windows and macOS, Cython's workers import this file again.
if __name__ == "__main__":
    modules = [extension(path) for path in sorted(Path("hmm_pos").rglob("*.pyx"))]
    integrations = [f"hmm_pos.{name}" for name in find_packages(include=["integrations*"])]
    setup(
        packages=[*find_packages(include=["hmm_pos*"]), *integrations],
        package_dir={"hmm_pos": "hmm_pos", "hmm_pos.integrations": "integrations"},
        ext_modules=cythonize(modules, compiler_directives=DIRECTIVES, nthreads=JOBS),
        options={"build_ext": {"parallel": JOBS}},
    )

"""Builds each extensions/NAME.pyx as gensim_jointlda._native.NAME. The metadata is in setup.cfg."""

import os
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

WINDOWS = sys.platform == "win32"
X86 = sysconfig.get_platform().endswith(("x86_64", "amd64"))
# Fused multiply-adds round differently, and every instruction set must give the same draws.
FLAGS = (
    ["/O2", "/fp:precise"]
    if WINDOWS
    else ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-inline-functions-called-once"]
)
VECTOR_FLAGS = {
    "avx2": ["/arch:AVX2"] if WINDOWS else ["-mavx2", "-mpopcnt"],
    "avx512": ["/arch:AVX512"] if WINDOWS else ["-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl", "-mpopcnt"],
}


def extensions():
    for source in sorted(Path("extensions").glob("*.pyx")):
        vector_flags = VECTOR_FLAGS.get(source.stem.rpartition("_")[2], [])
        if X86 or not vector_flags:
            yield Extension(
                f"gensim_jointlda._native.{source.stem}",
                [source.as_posix()],
                include_dirs=["extensions"],
                depends=[header.as_posix() for header in Path("extensions").glob("*.h")],
                extra_compile_args=FLAGS + vector_flags,
            )


setup(
    ext_modules=cythonize(
        list(extensions()),
        build_dir="build",
        compiler_directives={
            "language_level": 3,
            "boundscheck": False,
            "wraparound": False,
            "cdivision": True,
            "initializedcheck": False,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)

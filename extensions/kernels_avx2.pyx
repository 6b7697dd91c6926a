"""The vector kernels. setup.py takes the instruction set from the name of this file."""

include "kernels.pxi"

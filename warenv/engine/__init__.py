"""Compiling with Numba: records, dice, and every use of Numba's internals."""

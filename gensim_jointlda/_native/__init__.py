"""Compiled from the Cython sources in extensions/."""

"""Plumbing that every other folder may use: files, languages and progress."""

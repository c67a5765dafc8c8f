"""Erasing a person from every file, and keeping them out by salted hashes alone."""

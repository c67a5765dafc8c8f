"""Copies of a knowledge base in other systems, which follow its journal."""

"""Talking to a user's SPARQL 1.1 server."""

"""A copy in one named graph of a SPARQL server."""

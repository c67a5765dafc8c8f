"""A knowledge base, or a slice of it, in the formats of other tools."""

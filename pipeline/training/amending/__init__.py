"""Teaching a model one thing in one language, with all else left as it is to the bit."""

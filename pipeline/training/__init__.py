"""The parser's network in PyTorch, and its way to and from a model folder (extra `train`)."""

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
"""That of the shipped model."""
SAMPLE = 160
"""How many sentences of each language a whole network is calibrated on."""

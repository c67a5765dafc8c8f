"""Finding facts that cannot all be true: the step between frames and a traditional database."""

"""Parsing on a Ray cluster."""


class Cluster:
    def __init__(self, address: str) -> None:
        self._address = address

"""Facts and claims in English."""

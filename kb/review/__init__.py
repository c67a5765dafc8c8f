"""The review queue: what an editor should look at, and the decisions that would settle it."""

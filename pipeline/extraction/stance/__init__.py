"""Whether the text asserts something, or only entertains, denies or reports it."""

from framekb.pipeline.extraction.stance.judge import Judge

__all__ = ["Judge"]

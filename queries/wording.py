"""Dates as answers write them."""

from framekb.kb.saying.wording import natural_date as natural_date

"""Finding entities by what people type. `lookup` has `search` and `find_entity`."""

"""What pronouns, descriptions and dropped subjects refer to. docs/names.md has the method."""

"""Training a model from bare encoders: a teacher, projection, and distilling."""

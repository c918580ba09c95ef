"""Runs the stages together: one commit loop of homes, and the loops that act on it."""

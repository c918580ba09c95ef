"""Measures detectors on recordings, through the same code that the server runs."""

"""Labelled recordings, and the training samples made of them."""

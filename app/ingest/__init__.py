"""Turns what nodes really send into readings that can be judged."""

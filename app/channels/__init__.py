"""Sends deliveries. A channel makes one attempt and says whether another is worth it."""

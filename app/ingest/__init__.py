"""Makes readings of what nodes send: parsing, units, time, duplicates and sensor health."""

"""The tables of sensors and hazards, and the records that every part shares."""

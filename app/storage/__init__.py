"""Reads and writes the database, which is both the record and the queue of deliveries."""

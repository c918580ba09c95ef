"""The GA-LM-BP network."""

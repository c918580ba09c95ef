"""One folder for each model, and the shipped model files."""

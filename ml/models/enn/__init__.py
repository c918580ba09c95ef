"""The extension neural network."""

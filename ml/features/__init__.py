"""Turns a node's readings into a model's inputs."""

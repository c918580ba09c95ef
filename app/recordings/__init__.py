"""Reads sensor logs, plays them through the pipeline, and scores the verdicts."""

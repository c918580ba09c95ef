"""Maps a node's state and its readings to verdicts."""

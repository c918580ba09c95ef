"""The model of a circuit: its logs, simulated faults, network and training."""

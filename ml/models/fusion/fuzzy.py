"""The decision layer: fuzzy rules turn three probabilities and the smoke's duration into one P(fire)."""

LOW_TO_MEDIUM, MEDIUM_TO_HIGH = (0.1, 0.4), (0.85, 1.0)
"""The memberships are trapezoids that add up to 1. Over these probabilities one gives way to the next."""
BRIEF_TO_LASTING = (10.0, 40.0)
"""The same for how long there has been smoke, in seconds."""
FIRE, UNDECIDED, DOUBTFUL, NO_FIRE = 1.0, 0.5, 0.35, 0.0
"""What a rule can conclude."""


def _climb(value: float, start: float, end: float) -> float:
    return min(max((value - start) / (end - start), 0.0), 1.0)


def decide(flaming: float, smouldering: float, no_fire: float, smoky_for: float) -> float:
    """Sugeno inference: the mean of the rules' conclusions, each weighed by how well it applies.

    >>> decide(1, 0, 0, 0), decide(0.02, 0.03, 0.95, 600)
    (1.0, 0.0)
    """
    high = _climb(1 - no_fire, *MEDIUM_TO_HIGH)
    low = 1 - _climb(1 - no_fire, *LOW_TO_MEDIUM)
    medium = 1 - high - low
    lasting = _climb(smoky_for, *BRIEF_TO_LASTING)
    rules = (
        (_climb(flaming, *MEDIUM_TO_HIGH), FIRE),
        (_climb(smouldering, *MEDIUM_TO_HIGH), FIRE),
        (high, FIRE),
        (medium * lasting, UNDECIDED),
        (medium * (1 - lasting), DOUBTFUL),
        (low, NO_FIRE),
    )
    return sum(strength * fire for strength, fire in rules) / sum(strength for strength, _ in rules)

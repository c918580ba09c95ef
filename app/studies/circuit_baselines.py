"""The paper's two rivals, CART and k-nearest neighbours. Fitting them needs the `train` extra."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ml.models.circuit.model import levels, suspects
from ml.models.circuit.samples import Samples
from ml.models.circuit.signals import Values
from ml.models.protocol import ModelError

Classifier = Callable[[Values], NDArray[np.bool_]]


def fit_baselines(samples: Samples, seed: int) -> dict[str, Classifier]:
    """They read the same 32 minutes as the LSTM, and the same causes are ruled out for them."""
    try:
        from sklearn.neighbors import KNeighborsClassifier
        from sklearn.tree import DecisionTreeClassifier
    except ModuleNotFoundError:
        raise ModelError("This needs scikit-learn: pip install 'hearthwatch[train]'") from None

    possible = suspects(samples.windows[:, -1])
    asked = possible.any(axis=1)
    inputs, labels = _flat(samples.windows[asked]), (samples.faults & possible)[asked].any(axis=1)
    rivals = {
        "CART": DecisionTreeClassifier(min_samples_leaf=10, random_state=seed),
        "k-nearest neighbours": KNeighborsClassifier(5),
    }
    return {name: partial(_classify, rival.fit(inputs, labels)) for name, rival in rivals.items()}


def _flat(windows: Values) -> Values:
    return np.nan_to_num(levels(windows)).reshape(len(windows), -1)


def _classify(rival: Any, windows: Values) -> NDArray[np.bool_]:
    answers = np.array(suspects(windows[:, -1]).any(axis=1))
    if answers.any():
        answers[answers.copy()] = rival.predict(_flat(windows[answers]))
    return answers

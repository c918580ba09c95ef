"""A model that fails must not take the fixed limits down with it."""

import logging

_reported: set[tuple[str, type[Exception]]] = set()


def report(model_name: str, error: Exception) -> None:
    """Once for each model and kind of error, since it would otherwise come with every reading."""
    if (model_name, type(error)) not in _reported:
        _reported.add((model_name, type(error)))
        logging.getLogger("hearthwatch").error(
            "The %s model failed. The fixed limits still judge.", model_name, exc_info=error
        )

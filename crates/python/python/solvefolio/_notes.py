"""What a job says on its way."""

import inspect
import logging
import warnings


def tell(note: str) -> None:
    """A warning is raised at the user's call. Any other note goes to the logger `solvefolio`."""
    if not note.startswith("warning: "):
        logging.getLogger("solvefolio").info(note)
        return
    frame = inspect.currentframe()
    level = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(note.removeprefix("warning: "), stacklevel=level)

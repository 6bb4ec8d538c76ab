"""The built-in selectors and their settings, as the core declares them."""

from collections.abc import Mapping
from typing import Any

from . import _core


def keywords(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Settings under the names that they have in Python."""
    return {name.replace("-", "_"): value for name, value in settings.items()}


SELECTORS: dict[str, str] = dict(_core.selectors())
"""What each built-in selector does, by its name."""

SETTINGS: dict[str, str] = keywords(dict(_core.settings()))
"""What each setting means, by its keyword."""

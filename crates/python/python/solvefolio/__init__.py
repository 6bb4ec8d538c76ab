"""Algorithm selection: learn which solver to run on what, and see honestly what that gains."""

from ._core import __version__ as __version__

# The command line and each run of a built-in solver start here, and must not wait for pandas or `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._api import *  # noqa: F403
else:

    def __getattr__(name):
        from importlib import import_module  # noqa: PLC0415

        if name.startswith("_") and name != "__all__":
            raise AttributeError(f"module 'solvefolio' has no attribute '{name}'")
        return getattr(import_module("._api", __name__), name)

    def __dir__():
        return [*__getattr__("__all__"), "__version__"]

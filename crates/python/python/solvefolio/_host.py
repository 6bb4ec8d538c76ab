"""The command line, run by this interpreter."""

import os
import signal
import sys

from . import _core

_START = "import sys; sys.path.append(sys.argv.pop(1)); from solvefolio._host import main; main()"


def name_host() -> None:
    """Has built-in solvers and Slurm tasks run as children of this interpreter.

    Its start counts towards a solver's time, so it loads neither `site` nor anything from the environment.
    """
    folder = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    _core.set_host(sys.executable, ["-I", "-S", "-c", _START, folder])


def main() -> None:
    """The command `solvefolio`."""
    # Python's handler would wait for the end of the command.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    name_host()
    _core.exit_as_program(sys.argv[1:])

"""`python -m solvefolio`."""

from ._host import main

main()

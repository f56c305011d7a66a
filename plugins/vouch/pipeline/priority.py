"""Batch work takes the processor time that searches and answers leave."""

import os

# About a third of an ordinary process's share, so that a run still ends under steady load.
NICENESS = 5


def give_way() -> None:
    """For good, and for the threads and processes that the caller starts from now on."""
    if os.getpriority(os.PRIO_PROCESS, 0) < NICENESS:
        os.setpriority(os.PRIO_PROCESS, 0, NICENESS)

"""A measure of work that is the same on any machine. Time spent inside a regex shows only in benchmarks/growth.py."""

import cProfile


def calls(work, *arguments):
    profile = cProfile.Profile()
    profile.runcall(work, *arguments)
    return sum(entry.callcount for entry in profile.getstats())

"""Comparisons: many seeds of several set-ups, judged against the exact answer."""

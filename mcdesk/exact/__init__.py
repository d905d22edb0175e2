"""Exact answers, worked out from a transition table."""

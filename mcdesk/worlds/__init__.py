"""Worlds, their files, and the transition table that each compiles to."""

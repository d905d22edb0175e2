"""Drawing a grid and what is known about it."""

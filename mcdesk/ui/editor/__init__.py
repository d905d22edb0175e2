"""Changing the world: tools, gestures and undo."""

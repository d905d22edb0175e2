"""Built-in worlds, icons and translations."""

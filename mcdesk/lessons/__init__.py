"""The books' experiments, as set-ups and results. Nothing here draws."""

"""The commands. Each imports Qt or numba only when it needs them."""

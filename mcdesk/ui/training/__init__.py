"""The threads that train and solve, and the session that steers them."""

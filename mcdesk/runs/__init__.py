"""A run: a learner on a world, with its curves and edits, judged against the exact answer."""

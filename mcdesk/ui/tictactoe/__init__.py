"""The tic-tac-toe window."""

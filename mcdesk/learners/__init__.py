"""The compiled learners and their settings."""

"""The version of mcdesk."""

VERSION = "0.1.0"

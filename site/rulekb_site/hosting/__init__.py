"""Puts built files where they are read: in a folder, or behind a local server."""

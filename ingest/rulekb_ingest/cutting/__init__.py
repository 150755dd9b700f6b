"""Cuts blocks into entries, whatever format they came from, and accounts for the rest."""

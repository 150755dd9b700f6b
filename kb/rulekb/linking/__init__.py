"""Finds the references between rules."""

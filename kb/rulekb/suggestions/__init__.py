"""Guesses for a person to confirm. None is ever published as fact."""

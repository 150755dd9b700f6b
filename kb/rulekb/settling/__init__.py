"""Turns an edition's entries into its rules: merged, named, corrected, and given ids."""

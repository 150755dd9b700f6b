"""Turns what is wrong into findings. `running.py` lists the checks."""

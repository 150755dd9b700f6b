"""Joins an edition's files of army-list data: who has what, and what each unit costs."""

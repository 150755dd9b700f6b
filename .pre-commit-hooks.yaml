- id: rulekb-check
  name: rulekb check
  description: Fails on a broken rule reference that is not accepted.
  entry: rulekb check
  language: python
  # A change to one file can break a reference in another.
  pass_filenames: false
  always_run: true

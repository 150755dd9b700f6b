- id: rulekb-check
  name: rulekb check
  description: Fails on a broken rule reference that is not accepted.
  entry: rulekb check
  language: python
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
  # A change to one file can break a reference in another.
  pass_filenames: false
  always_run: true

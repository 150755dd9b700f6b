"""A numbered book, whatever its format: which lines are numbered, and the rules and clauses that they make."""

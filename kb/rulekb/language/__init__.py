"""Names, words, citations and likeness: what text says, before any rule is looked up."""

"""What changed between two editions: sections are aligned, then sentences, then words."""

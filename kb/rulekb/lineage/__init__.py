"""Which rules of two editions correspond."""

"""The frozen types that every stage shares: sources, text, blocks, documents and entries."""

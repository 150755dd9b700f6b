"""The site as a pure function from a knowledge base to files."""

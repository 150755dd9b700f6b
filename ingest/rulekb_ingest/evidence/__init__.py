"""What English and a game's vocabulary say about a line."""

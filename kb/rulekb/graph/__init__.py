"""What follows from the links between rules, computed by networkx."""

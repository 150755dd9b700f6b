"""What a project holds on disk: its settings, its sources and its own pages."""

"""What a file says. `pipeline.read_source` calls this package's steps in order. The public API is in `rulekb`."""

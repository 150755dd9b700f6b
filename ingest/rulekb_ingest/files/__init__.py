"""Files on disk: their bytes as text, archives, limits, and safe writing."""

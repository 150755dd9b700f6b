"""The versioned JSON export, written and read back. `../export.schema.json` describes it."""

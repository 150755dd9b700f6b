"""corrections.toml: what a person knows and the sources cannot say."""

"""What a program that imports `rulekb` sees. Every member here is promised to stay."""

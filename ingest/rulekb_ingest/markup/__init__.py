"""Syntax that several formats share, such as HTML, which also stands in cells, wikis and Markdown."""

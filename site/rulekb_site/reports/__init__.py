"""Findings, diffs and rules as text, Markdown, HTML and JSON."""

"""Rule text, labels and addresses as HTML, Markdown or terminal text. All escaping happens here."""

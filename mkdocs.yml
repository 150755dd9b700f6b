# `mkdocs build` and `mkdocs serve` publish the example game. For Horus Heresy:
#   RULEKB_PROJECT=heresy RULEKB_SOURCES=folder mkdocs serve
site_name: rulekb
# MkDocs would empty site/, its default output folder, which is source code here.
docs_dir: site/content
site_dir: _site
theme:
  name: material
  font: false
plugins:
  - rulekb:
      project: !ENV [RULEKB_PROJECT, example]
      sources: !ENV RULEKB_SOURCES

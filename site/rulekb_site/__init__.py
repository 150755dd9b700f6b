"""What people see: the site, the reports, the MkDocs plugin and the command line. Nothing here is public API."""

"""An edition through its revisions. Only neighbours are compared, so the cost grows in step with their count."""

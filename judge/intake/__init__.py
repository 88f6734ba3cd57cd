"""Take problems in: start a workspace, and make a problem of a statement or a browser's page."""

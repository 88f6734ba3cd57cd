"""Help for those who write problems: new workspaces and problems, new cases, and checks on them."""

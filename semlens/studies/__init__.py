"""Studies: running one, its file format, and the workspace that keeps a user's own."""

"""A user's own work: uploads, notes and corrected graphs."""

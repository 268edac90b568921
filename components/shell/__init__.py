"""What every page has: its frame, menu, filters, downloads and progress."""

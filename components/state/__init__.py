"""The URL, and the view that it chooses."""

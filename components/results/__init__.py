"""Many pairs at once: tables, lists and charts."""

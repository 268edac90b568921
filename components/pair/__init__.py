"""One pair: its score cards, graphs and evidence."""

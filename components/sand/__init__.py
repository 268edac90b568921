"""The parts of the SAND page."""

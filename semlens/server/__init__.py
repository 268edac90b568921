"""The dashboard's server: its start-up, and its visitors."""

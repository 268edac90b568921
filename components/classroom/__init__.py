"""The lessons, and the games for a class."""

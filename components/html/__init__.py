"""Markup, the glossary and each metric's marker. Nothing here reads the page's state."""

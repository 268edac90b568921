"""The languages that semlens has models for, by SemRel's codes."""

LANGUAGES = {"eng": "English", "esp": "Spanish"}
ENGLISH = "eng"

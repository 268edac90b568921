"""The Sandbox's form, models, results and history."""

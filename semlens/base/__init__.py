"""What every other package stands on: limits, paths, downloads, text files and the profile."""

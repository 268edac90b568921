"""What a study adds up to, the two papers' checks, and the figures that we ship."""

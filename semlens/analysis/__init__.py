"""What a study's scores show: agreement, disagreement, slices and contrasts."""

"""lensmatch, our trained graph metric. docs/metrics.md defines it."""

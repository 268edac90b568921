from semlens.metrics.sand.metric import stand_in_note

__all__ = ["stand_in_note"]

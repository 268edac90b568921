"""What loads and runs pretrained models."""

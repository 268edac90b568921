"""Where torch runs the models."""

__all__ = ["model_device"]


def model_device() -> str:
    """The one device of every model: a GPU or Apple's MPS where there is one, or else the CPU."""
    from torch import accelerator

    found = accelerator.current_accelerator() if accelerator.is_available() else None
    return found.type if found else "cpu"

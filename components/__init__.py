"""The parts that pages are made of."""

from semlens.server import preloading

preloading.import_core()

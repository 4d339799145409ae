"""Differential testing: random models through the real FreeDyn and through `plumbline migrate`."""

"""Tests that need other programs to read what plumbline writes; see mk/outputs.mk."""

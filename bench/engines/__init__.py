"""The programs that race: for each, how a mechanism is written for it, and which settings the search may choose."""

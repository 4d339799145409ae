"""The benchmarks behind `make bench`; docs/performance.md gives their method."""

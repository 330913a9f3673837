"""The benchmarks, which write the figures in docs/performance.md."""

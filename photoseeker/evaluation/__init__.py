"""Benchmark loaders, scores and reports."""

"""Benchmarks: their readers, our scores and the published ones."""

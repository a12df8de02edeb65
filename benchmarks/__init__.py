"""Benchmarks: each workload beside its peers, in one run, with equal results."""

"""Run a notebook and its tests, within limits."""

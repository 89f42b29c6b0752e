"""Build and print the book. This runs from a checkout, and is left out of the wheel."""

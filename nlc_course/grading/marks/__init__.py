"""What the instructor types, and the grades and feedback that follow."""

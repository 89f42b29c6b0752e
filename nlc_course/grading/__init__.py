"""nlc coursework. ``commands`` holds its arguments, and ``batch`` the steps of grading."""

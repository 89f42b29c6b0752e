"""The layer between otter-grader and a class. docs/coursework.md describes it."""

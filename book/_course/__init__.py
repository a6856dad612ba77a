"""The grading program. book/instructors.ipynb is its guide."""

"""The grading program. book/instructors.ipynb is its guide.

`make grade` takes a download through these modules, in order:

    downloads     lists the files, and says who sent each
    roster        reads the gradebook export, and writes the file to upload
    students      gives each sender a student of the course
    submissions   tells the assignment, and chooses the notebook
    restoring     rebuilds the handout around the student's work
    exhibits      shows the marker whatever else was handed in
    autograding   has nbgrader run it, and asks the marker about what is in doubt
    report        writes grades.csv
    feedback      writes the pages to return
    rendering     turns Markdown into HTML, for those pages and the marker's
"""

import sys

# If it can, jsonschema loads this parser of web addresses, which no notebook's schema uses. That
# takes seconds in every command and every worker. An entry of None makes a module look absent.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

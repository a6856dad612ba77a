"""make mark serves this course's formgrader, and a mark entered there reaches grades.csv."""

import json
import os
import re
import signal
import subprocess
import time
from contextlib import closing, suppress
from http.client import HTTPConnection

import pytest
from book._course.course import Course

A1 = "assignment1"


def enter_mark(port, token, grade, score):
    """Send what the formgrader's page sends. Jupyter prints its address before it listens."""
    body, headers = json.dumps({"manual_score": score}), {"Authorization": f"token {token}"}
    for _ in range(120):
        connection = HTTPConnection("127.0.0.1", port, timeout=120)
        with suppress(ConnectionRefusedError), closing(connection):
            connection.request("PUT", f"/formgrader/api/grade/{grade}", body, headers)
            return connection.getresponse().status
        time.sleep(0.5)
    pytest.fail("the formgrader never answered")


@pytest.mark.skipif(os.geteuid() == 0, reason="Jupyter does not start as root")
def test_a_mark_from_the_formgrader_reaches_the_table(old, tmp_path):
    old.grade()
    with Course(old.course).gradebook() as book:
        grade = book.find_grade("written-a", A1, A1, "Ada").id
    settings = {"BROWSER": "true", "JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime")}
    with subprocess.Popen(
        old.command("mark"),
        env=old.environment | settings,
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
    ) as server:
        try:
            pattern = r"127\.0\.0\.1:(\d+)/formgrader/gradebook\?token=(\w+)"
            port, token = next(
                filter(None, (re.search(pattern, s) for s in server.stderr))
            ).groups()
            assert enter_mark(int(port), token, grade, 4) == 200
        finally:
            os.killpg(server.pid, signal.SIGTERM)
    assert old.grade()["Ada", A1]["score"] == "10"

import subprocess
import sys
import threading

from tests.support.sets import cases, write_csv, write_rubric

RUN = ["test", "cases.csv", "--rubric", "gear.yaml", "--judge", "openai:m", "--concurrency", "2"]


def test_a_run_is_resumed_only_once_its_process_is_gone(cli, judge_server, wait_until):
    write_rubric()
    write_csv("cases.csv", cases([5] * 10))
    flowing = threading.Event()
    judge_server.script = lambda request: flowing.wait(120) and 5
    with subprocess.Popen([sys.executable, "-m", "evenhand", *RUN]) as first:
        try:
            wait_until(lambda: len(judge_server.requests) == 2)
            refused = cli(*RUN, "--resume")
        finally:
            first.kill()
            flowing.set()
    assert refused.code == 2
    assert "Run 1 is still going" in refused.words
    assert len(judge_server.requests) == 2
    report = cli(*RUN, "--resume", "--json").json
    assert (report["run"], report["counts"]["passed"], len(judge_server.requests)) == (1, 10, 12)

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.compatibility.record import WORKSPACES

# Root writes anywhere, unless it gives that right up.
AS_ANYONE = (
    ["setpriv", "--bounding-set=-dac_override"] if os.name == "posix" and os.geteuid() == 0 else []
)
SCRIPT = """
import json, evenhand
listed = len(evenhand.runs(workspace="backup").runs)
evenhand.export(1, to="run.csv", workspace="backup")
copied = evenhand.copy("restored", workspace="backup").rows["runs"]
try:
    evenhand.rubric.add("backup/exported.yaml", workspace="backup")
except evenhand.EvenhandError as fault:
    print(json.dumps([listed, copied, str(fault)]))
"""


@pytest.mark.skipif(os.name != "posix", reason="it needs POSIX permissions")
def test_a_read_only_backup_in_an_older_format_is_listed_exported_and_copied_from():
    backup = Path(shutil.copytree(WORKSPACES / "0001", "backup"))
    before = {file: file.read_bytes() for file in backup.iterdir()}
    for file in before:
        file.chmod(0o444)
    backup.chmod(0o555)
    try:
        command = [*AS_ANYONE, sys.executable, "-c", SCRIPT]
        done = subprocess.run(command, capture_output=True, text=True)
    finally:
        backup.chmod(0o755)
    listed, copied, refusal = json.loads(done.stdout or done.stderr)
    assert listed == copied > 0
    assert Path("run.csv").read_text("utf-8-sig").count("\n") > 1
    assert "read-only" in refusal
    assert {file: file.read_bytes() for file in backup.iterdir()} == before

import subprocess
import sys
from pathlib import Path


def test_the_workflow_is_clean_under_actionlint():
    workflow = Path(__file__).parents[3] / ".github" / "workflows" / "parity.yml"
    lint = subprocess.run([Path(sys.prefix, "bin", "actionlint"), workflow], capture_output=True, text=True)
    assert lint.returncode == 0, lint.stdout + lint.stderr

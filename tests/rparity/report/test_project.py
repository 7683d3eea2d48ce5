import subprocess

from rparity.config.project import project_of
from rparity.result import Project


def test_the_commit_is_named_and_a_report_is_no_change(project):
    config = project.write("rparity.toml", "[project]\nname = 'Churn'")
    reports = project.write("reports/parity.md", "old").parent
    assert project_of(config, reports) == Project("Churn")
    git = ["git", "-C", project.folder, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    project.write("reports/parity.md", "new")
    found = project_of(config, reports)
    assert (len(found.commit), found.is_changed) == (7, False)
    project.edit("rparity.toml", "Churn", "Other")
    assert project_of(config, reports).is_changed

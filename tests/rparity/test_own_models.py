"""A project's own tables. docs/models.md runs a pair that needs both."""

R = "fit <- structure(list(slope = sqrt(2), steps = 17), class = 'line'); print(fit)"
PORT = "fit = {'slope': 2**0.5}; print(fit)"
TABLE = "add_model('line', 'line', 'slope', function(x) list(slope = x$slope))"


def test_a_recording_goes_stale_when_the_r_table_appears(project):
    project.experiment(R, PORT)
    project.rparity("record")
    assert project.rparity("run", "--recorded").status == 2
    project.write("rparity_models.R", TABLE)
    assert "rparity_models.R is new" in project.rparity("run", "--recorded").text
    assert project.rparity("run").status == 0


def test_a_table_that_fails_is_named(project):
    project.write("rparity_models.R", "add_modle('line')")
    outcome = project.check(R, PORT)
    assert outcome.status == 2
    assert "rparity_models.R failed" in outcome.text
    assert "add_modle" in outcome.text

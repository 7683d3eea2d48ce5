"""What tests use: the collector of rparity.toml, the `run_r` fixture and `assert_parity`."""

# The key under which pytest-xdist's workers learn of the folder that they share.
SHARED_FOLDER = "rparity_shared_folder"
# The property of a test that says how much its experiment covered.
COVERAGE = "rparity_coverage"

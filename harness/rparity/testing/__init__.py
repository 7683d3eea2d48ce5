"""What tests use: the collector of rparity.toml, the `run_r` fixture and `assert_parity`."""

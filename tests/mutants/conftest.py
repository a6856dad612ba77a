# These files need mutmut, so pytest collects them only when make test-mutants names them.
collect_ignore_glob = ["*.py"]

# The Coq proofs. No other target needs Coq.
.PHONY: formal test-formal

formal:
	@$(PYTHON) book/formal/check.py

test-formal: .venv/.installed
	$(PYTEST) tests/formal

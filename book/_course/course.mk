# The course kit. book/instructors.ipynb is its guide.
COURSE ?= _build/course
TIMEOUT ?= 30
KIT := $(BIN)/python -X utf8 -m book._course

.PHONY: assignments grade mark test-course

# Values travel in the environment, so that no character in a path means anything to the shell.
assignments grade mark: export KIT_COURSE := $(value COURSE)
assignments: export KIT_SEED := $(value SEED)
grade: export KIT_SUBMISSIONS := $(value SUBMISSIONS)
grade: export KIT_TIMEOUT := $(value TIMEOUT)

assignments: .venv/.installed-course
	@$(KIT) assignments "$$KIT_COURSE" "$$KIT_SEED"

grade: .venv/.installed-course
	@$(KIT) grade "$$KIT_COURSE" "$$KIT_SUBMISSIONS" "$$KIT_TIMEOUT"

mark: .venv/.installed-course
	@$(KIT) mark "$$KIT_COURSE"

test-course: .venv/.installed-course _build/html/index.html
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n auto --maxprocesses 2 --dist loadfile tests/course

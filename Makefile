PYTHONS ?= python3.11 python3.12 python3.13

.PHONY: test ci slow pythons

test:
	python3 contrib/run.py pytest -n auto

ci:
	bash .ci/run

# Kill loops, every collection, each way to install, an environment for each plugin, and the kit at ten times its depth.
slow: pythons
	python3 contrib/run.py --all pytest -n auto -m slow
	LEXIPLUG_EXAMPLES=500 python3 contrib/run.py --all lexiplug check

pythons:
	for python in $(PYTHONS); do LEXIPLUG_VENV=.venv/$$python $$python contrib/run.py pytest -n auto || exit 1; done

# Needs only Python 3.11 or newer and make: each target sets up .venv for itself.
PYTHON ?= $(shell for python in python3 python python3.14 python3.13 python3.12 python3.11; do \
	$$python -c '$(NEW_ENOUGH)' 2>/dev/null && echo $$python && exit; done; echo python3)
NEW_ENOUGH = import sys; sys.exit(sys.version_info < (3, 11))
RUN = .venv/bin/python -m
NBVAL = $(RUN) pytest -n auto --dist loadscope --nbval-lax --nbval-current-env \
	--nbval-cell-timeout 120
GET_COMPILER = $(SPEAKING) .venv/bin/python tools/get_compiler.py
# Or each of the many kernels that the tests start would compile its libraries afresh.
unexport PYTHONDONTWRITEBYTECODE

# What is said before the package is there to translate it.
ifneq ($(filter zh% --lang=zh%,$(if $(filter --lang%,$(ARGS)),$(ARGS),$(firstword \
	$(ASCEND_SIM_LANG) $(LANGUAGE) $(LC_ALL) $(LC_MESSAGES) $(LANG)))),)
SPEAKING = ASCEND_SIM_LANG=zh
WRONG_PYTHON = ascend-sim 需要 Python 3.11 或更新版本，而 $(PYTHON) 是：%s。
NO_PYTHON = 未安装或版本过旧
NAME_A_PYTHON = 请先安装，或指定其路径：make $(MAKECMDGOALS) PYTHON=/path/to/python3
CREATING = 正在创建 .venv，首次安装需要一两分钟。
NO_COMPILER = 照常启动：第 00 到 16 课不需要编译器。
else
WRONG_PYTHON = ascend-sim needs Python 3.11 or newer, but $(PYTHON) is: %s.
NO_PYTHON = missing or too old
NAME_A_PYTHON = Install one, or name it: make $(MAKECMDGOALS) PYTHON=/path/to/python3
CREATING = Creating .venv; the first install takes a minute or two.
NO_COMPILER = Starting all the same: lessons 00 to 16 need no compiler.
endif

.PHONY: help lab progress test test-full test-slow lint messages notebooks

help:
	@echo 'make lab        open the course in JupyterLab (ARGS="my-folder --port 8899")'
	@echo '                用中文学习：make lab ARGS="--lang zh"'
	@echo 'make progress   show which exercises you have passed'
	@echo 'make test       run the tests, the lessons and the solutions'
	@echo 'make test-full  the same, the Chinese notebooks, more seeds, then the slow tests'
	@echo 'make test-slow  the hub, the installs, other systems, lessons in a browser (ARGS="-k hub")'
	@echo 'make lint       check style, types and the layers of imports'
	@echo 'make messages   update and compile the Chinese catalogue'
	@echo 'make notebooks  save fresh outputs, and generate exercises/ and zh/ (ARGS="FILES")'

lab: .venv/ready-to-learn
	@$(GET_COMPILER) || echo '$(NO_COMPILER)'
	@exec $(RUN) ascend_sim lab $(ARGS)

progress: .venv/ready-to-learn
	@exec $(RUN) ascend_sim progress $(ARGS)

test: .venv/ready-to-develop
	@$(GET_COMPILER)
	$(RUN) pytest -ra -n auto --dist worksteal -m 'not thorough' tests
	$(NBVAL) notebooks solutions

test-full: export ASCEND_SIM_REQUIRE_ALL = 1
test-full: .venv/ready-for-slow-tests test
	$(NBVAL) notebooks/zh solutions/zh
	$(RUN) pytest -ra -n auto -m thorough tests
	$(MAKE) test-slow

# Without npm, the hub's tests say what is missing.
test-slow: .venv/ready-for-slow-tests
	@export PATH="$$PATH:$$PWD/.venv/node_modules/.bin"; \
	command -v configurable-http-proxy >/dev/null || ! command -v npm >/dev/null || \
		npm install --silent --no-audit --prefix .venv configurable-http-proxy; \
	$(RUN) pytest -ra --durations 5 tests/slow $(ARGS)

lint: .venv/ready-to-develop
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	.venv/bin/lint-imports --no-cache

messages: .venv/ready-to-develop
	.venv/bin/python tools/update_messages.py

notebooks: .venv/ready-to-develop
	.venv/bin/python tools/refresh_notebooks.py $(ARGS)

# A stamp is written last, so an interrupted install is tried again. It holds this folder's
# path, because an editable install stops working when the folder is moved. A first install
# that never finished starts afresh, because pip takes a half-unpacked package for a whole one.
STAMPS = .venv/ready-to-learn .venv/ready-to-develop .venv/ready-for-slow-tests
.PHONY: $(shell for stamp in $(STAMPS); do \
	[ -x .venv/bin/python ] && [ "$$(cat $$stamp 2>/dev/null)" = "$$(pwd -P)" ] || echo $$stamp; done)

.venv/ready-to-develop: EXTRAS = [dev]
.venv/ready-for-slow-tests: EXTRAS = [cpp,dev,slow-tests]
$(STAMPS): pyproject.toml
	@[ ! -e .venv/unfinished ] && .venv/bin/python -c 'import pip; $(NEW_ENOUGH)' 2>/dev/null || { \
		"$(PYTHON)" -c '$(NEW_ENOUGH)' 2>/dev/null || { \
			printf "$(WRONG_PYTHON)\n" "$$("$(PYTHON)" --version 2>/dev/null || echo $(NO_PYTHON))"; \
			echo "$(NAME_A_PYTHON)"; \
			exit 1; } >&2; \
		echo "$(CREATING)"; \
		"$(PYTHON)" -m venv --clear --without-pip .venv && touch .venv/unfinished && \
		"$(PYTHON)" -m venv .venv; }
	$(RUN) pip install --editable ".$(EXTRAS)"
	@rm -f .venv/unfinished
	@pwd -P > .venv/ready-to-learn
	@pwd -P > $@

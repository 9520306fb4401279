# The checks of .ci/run, with the versions in the project's environment, which must be active.
repos:
  - repo: local
    hooks:
      - id: ruff
        name: ruff
        entry: ruff check --fix
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: ruff format
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: mypy
        language: system
        types: [python]
        pass_filenames: false
      - id: imports
        name: import contracts
        entry: lint-imports
        language: system
        types: [python]
        pass_filenames: false

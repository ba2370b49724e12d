"""The command in this process, which is quicker than a new one where start-up is not the subject."""

import logging
import sys

import pytest

from explorer.cli.app import main


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Run the command, check its exit status, and return what it printed as `out` and `err`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    for setting in ("handlers", "propagate"):  # which main changes
        monkeypatch.setattr(logging.getLogger("explorer"), setting, getattr(logging.getLogger("explorer"), setting))

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["paper-explorer", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        printed = capsys.readouterr()
        assert stopped.value.code == status, printed.err
        return printed

    return run

"""Starting and ending the command, whatever state its streams are in and whenever Ctrl-C comes."""

import atexit
import gc
import os
import signal
import sys

_INTERRUPTED = 130  # the shell's status for Ctrl-C


def main() -> None:
    interruptions = _watch_for_ctrl_c()
    statuses = _end_without_clean_up()
    try:
        _replace_closed_streams()
        _tune_for(sys.argv[1:2])
        from explorer.cli import app

        app.main()
    except SystemExit as stop:
        statuses.append(stop.code)
        raise
    except BaseException:
        # A library that is interrupted while it loads raises an error of its own in place of KeyboardInterrupt.
        if interruptions:
            sys.exit(_INTERRUPTED)
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)


def _tune_for(command: list[str]) -> None:
    """Most of a search's time is start-up."""
    if command not in (["serve"], ["mcp"]):  # which run for days, and need the garbage collector
        gc.set_threshold(700_000)
    if command in (["search"], ["similar"]):  # NumPy's threads take longer to start than they save on one query
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def _end_without_clean_up() -> list[object]:
    """Once the list has an exit status, Python skips taking its modules apart. Other exit handlers still run."""
    statuses: list[object] = []

    @atexit.register  # the first to be registered is the last to run
    def end() -> None:
        if statuses and isinstance(statuses[0], int):
            os._exit(statuses[0])

    return statuses


def _watch_for_ctrl_c() -> list[int]:
    """A list that gains an item at each Ctrl-C, which still raises KeyboardInterrupt."""
    interruptions: list[int] = []

    def interrupt(number: int, _frame: object) -> None:
        interruptions.append(number)
        raise KeyboardInterrupt

    def in_clean_up(report: "sys.UnraisableHookArgs") -> None:
        if report.exc_type is KeyboardInterrupt:  # Python would print it and carry on
            os._exit(_INTERRUPTED)
        sys.__unraisablehook__(report)

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # a background job ignores Ctrl-C
        signal.signal(signal.SIGINT, interrupt)
    sys.unraisablehook = in_clean_up
    return interruptions


def _replace_closed_streams() -> None:
    """In order, so that the null device takes each closed stream's number before one of our files can."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115


if __name__ == "__main__":
    main()

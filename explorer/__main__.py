"""Starting and ending the command, whatever state its streams are in and whenever Ctrl-C comes."""

import gc
import os
import signal
import sys

_INTERRUPTED = 130  # the shell's status for Ctrl-C


def main() -> None:
    interruptions = _watch_for_ctrl_c()
    try:
        _replace_closed_streams()
        if sys.argv[1:2] not in (["serve"], ["mcp"]):  # which run for days
            gc.set_threshold(700_000)  # most of a search's time is start-up and exit, so the collector keeps out
        from explorer.cli import app

        app.main()
    except BaseException as error:
        # A library that is interrupted while it loads raises an error of its own in place of KeyboardInterrupt.
        if interruptions and not isinstance(error, SystemExit):
            sys.exit(_INTERRUPTED)
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        gc.freeze()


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

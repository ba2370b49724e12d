"""Starting the command. Most of a search's time is start-up and exit, so the garbage collector is kept out of both."""

import gc
import sys


def main() -> None:
    if sys.argv[1:2] != ["serve"]:  # which runs for days
        gc.set_threshold(100_000)
    from explorer.cli import app

    try:
        app.main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()

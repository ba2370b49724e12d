"""Starting the command. Most of a search's time is start-up and exit, so the garbage collector is kept out of both."""

import gc


def main() -> None:
    gc.set_threshold(100_000)
    from explorer.cli import app

    try:
        app.main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()

import signal
import sys


def main() -> None:
    """Ctrl-C can come while the commands are still being imported."""
    try:
        from framekb import cli

        cli.main()
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


if __name__ == "__main__":
    main()

"""The entry point. It loads the rest late, so that an early Ctrl-C shows no traceback either."""

import sys


def main() -> None:
    try:
        from hookferry_cli.main import run

        run()
    except KeyboardInterrupt:
        print("hookferry: Interrupted.", file=sys.stderr)
        sys.exit(130)


if __name__ == "__main__":
    main()

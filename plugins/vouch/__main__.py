"""`python -m vouch`, which assistants' configurations name, so it stays whatever moves inside."""

import sys

from vouch.cli.main import main

if __name__ == "__main__":
    sys.exit(main())

"""The command `tidemark`, which becomes the program itself."""

import os
import sys

from ._program import PROGRAM


def main() -> None:
    os.execv(PROGRAM, ["tidemark", *sys.argv[1:]])


if __name__ == "__main__":
    main()

import sys

from crossling_ner.commands.main import main

if __name__ == "__main__":
    sys.exit(main())

import sys

from rparity.cli import console

sys.exit(console())

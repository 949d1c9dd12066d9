"""`python -m explorer`, for where the command is not on the path."""

from explorer.cli import main

main()

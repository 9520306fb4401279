"""`photoseeker` with no command."""

from argparse import Namespace

from photoseeker.ui.launch import open_window


def run(args: Namespace) -> int:
    return open_window(args.library)

"""Arguments of the command that checks the machine."""

from pipeline.arguments import NewCommand


def declare(command: NewCommand) -> None:
    command("doctor", "say which optional programs are missing, and how to install them", "--json")

"""The errors with which a command gives up."""


class CommandError(Exception):
    """A command cannot do its work. The message gives the cause and the cure."""

    def _render_traceback_(self) -> list[str]:
        """A notebook shows the message alone."""
        return [str(self)]


class WorkFolderError(CommandError):
    """The work folder cannot be made or found."""

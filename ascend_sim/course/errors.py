"""The errors with which a command gives up."""

import errno

from ascend_sim.i18n import N_

# The system gives its reasons in English, whatever the language.
_REASONS = {
    errno.EACCES: N_("Permission denied"),
    errno.EPERM: N_("Operation not permitted"),
    errno.ENOENT: N_("No such file or directory"),
    errno.ENOSPC: N_("No space left on device"),
    errno.EROFS: N_("Read-only file system"),
    errno.EISDIR: N_("Is a directory"),
    errno.ENOTDIR: N_("Not a directory"),
    errno.EEXIST: N_("File exists"),
    errno.ENAMETOOLONG: N_("File name too long"),
}


class CommandError(Exception):
    """A command cannot do its work. The message gives the cause and the cure."""

    def _render_traceback_(self) -> list[str]:
        """A notebook shows the message alone."""
        return [str(self)]


class WorkFolderError(CommandError):
    """The work folder cannot be made or found."""


def os_reason(error: OSError) -> str:
    return str(_REASONS.get(error.errno or 0) or error.strerror or error)

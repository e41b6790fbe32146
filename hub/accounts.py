"""The Linux accounts that are the hub's learners."""

import grp
import pwd

GROUP = "ascend-learners"  # also in jupyterhub_config.py


def learners() -> list[pwd.struct_passwd]:
    """The members of the group, by name."""
    try:
        group = grp.getgrnam(GROUP)
    except KeyError:
        return []
    primary = (account.pw_name for account in pwd.getpwall() if account.pw_gid == group.gr_gid)
    return list(filter(None, map(find, sorted({*group.gr_mem, *primary}))))


def find(name: str) -> pwd.struct_passwd | None:
    try:
        return pwd.getpwnam(name)
    except KeyError:
        return None

"""Bring the Chinese catalogue up to date with the source, compile it, and list what is left."""

import sys

from translating import messages


def main() -> int:
    catalogue, template = messages.read_catalogue(), messages.extracted()
    catalogue.update(template, update_creation_date=False)
    messages.PO.write_bytes(messages.as_po(catalogue))
    messages.MO.write_bytes(messages.as_mo(catalogue))
    faults = messages.faults_of(catalogue, template)
    print(*faults, sep="\n", end="\n" * bool(faults))
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())

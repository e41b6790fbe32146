from tests.support.reworded_findings import findings_read_well_in_every_language  # noqa: F401

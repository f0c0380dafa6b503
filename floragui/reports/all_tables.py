"""Every table of counts that a study allows, for the window, the files and the report alike."""

from collections.abc import Callable, Sequence

from floragui.reports.count_tables import table_makers
from floragui.reports.season.tables import season_makers
from floragui.reports.season.target import Target
from floragui.reports.size_views import has_sizes, sizes_table
from floragui.reports.table import Table
from floragui.workflows.results.count import Counts


def all_makers(
    counts: Counts, targets: Sequence[Target] = ()
) -> dict[str, Callable[[Counts, str | None], Table]]:
    makers = table_makers(counts) | season_makers(counts, targets)
    if has_sizes(counts):
        makers["sizes"] = sizes_table
    return makers

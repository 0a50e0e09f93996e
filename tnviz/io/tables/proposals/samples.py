"""Which mode holds the samples."""

from dataclasses import replace

from tnviz.io.tables.layout import DESCRIPTOR, LABELS, Layout
from tnviz.io.tables.proposals import words


def with_samples(layout: Layout) -> Layout:
    """Name the mode of samples, where that is clear and it is not the first."""
    labels = [line for line in layout.columns if line.role == LABELS]
    if layout.merged or not labels or any(words.is_sample_name(line.mode) for line in labels):
        return layout
    has_other_tables = layout.tables.role == LABELS and layout.tables != Layout().tables
    first = layout.tables if has_other_tables else labels[0]
    is_time_first = words.names_time(first.name)
    found = [line for line in labels if words.names_samples(line.mode)]
    if not found and is_time_first:
        described = {line.of for line in layout.columns if line.role == DESCRIPTOR}
        found = [line for line in labels if line.mode in described and line is not first]
    if len(found) != 1 or found[0] is first:
        return layout
    # Times are never the samples, so those go before them. Any other order stays the file's.
    if is_time_first or has_other_tables:
        return replace(layout, samples=found[0].mode)
    before = [line.mode for line in (layout.tables, layout.blocks) if line]
    return replace(layout, samples=found[0].mode, order=(*before, *(line.mode for line in labels)))

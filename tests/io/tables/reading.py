"""Small tables, and helpers to read them."""

import io
import warnings

import openpyxl

from tnviz import load_labelled

MICE = "mouse,day,organ,mass\n" + "".join(
    f"m{m},{day},{organ},{m + day / 10 + at / 100:g}\n"
    for m in (1, 2, 3)
    for day in (0, 7)
    for at, organ in enumerate(("liver", "kidney"))
)
MATRIX = "nm,250,260,270\n300,1.5,11.5,21.5\n310,2.5,12.5,22.5\n320,3.5,13.5,23.5\n"


def with_notes(path, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        x = load_labelled(path, **options)
    assert {each.category for each in caught} <= {UserWarning}
    return x, " ".join(str(each.message) for each in caught)


def entry(x, *labels):
    """The value with these labels, whatever the modes' order."""
    for label in labels:
        dim = next(dim for dim in x.dims if label in x[dim].values.tolist())
        x = x.sel({dim: label})
    return x.item()


def workbook(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()

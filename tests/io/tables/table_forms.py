"""Writes a random tensor in a random layout and dialect, as people and instruments do."""

import csv
import io
import itertools
from dataclasses import dataclass

import numpy as np
import openpyxl

NAMES = {
    "mouse": lambda n: [f"M{at + 1:02}" for at in range(n)],
    "site": lambda n: ["north", "Müller's farm", "east bay", "south", "lake", "pond", "río"][:n],
    "marker": lambda n: ["TNF", "IL-6", "IFNg", "CXCL10", "IL-2", "CRP", "E1"][:n],
    "well": lambda n: [f"{'AE'[at // 4]}{at % 4 + 1}" for at in range(n)],
}
NUMBERS = {
    "time": lambda n: [0, 0.5, 2, 6, 24, 48, 96][:n],
    "wavelength": lambda n: [250 + 10 * at for at in range(n)],
    "temperature": lambda n: [-20 + 15 * at for at in range(n)],
}
FORMS = ("long", "wide", "two headings", "blocks", "files", "sheets", "matrix", "paired", "scans")


@dataclass
class Study:
    """`labels` has each mode's, and `values` the tensor."""

    names: list
    labels: list
    values: np.ndarray

    def entries(self):
        places = itertools.product(*map(range, self.values.shape))
        return [
            ([own[n] for own, n in zip(self.labels, at, strict=True)], self.values[at])
            for at in places
        ]


def random_study(rng, form):
    order = 2 if form in ("matrix", "paired", "scans") else 3
    makers = NAMES | NUMBERS
    names = rng.choice(list(makers), order, replace=False).tolist()
    if form == "blocks":
        names = ["time", *rng.choice([*NAMES, "wavelength"], 2, replace=False).tolist()]
    if form in ("paired", "scans"):
        names = ["wavelength", "mouse"]
    shape = rng.integers(3, 8, order)
    if rng.random() < 0.7:
        values = np.round(rng.normal(0, 10 ** rng.uniform(0, 3), shape) + rng.choice([0, 500]), 2)
    else:
        values = rng.integers(0, 5000, shape).astype(float)
    if form not in ("paired", "scans"):
        values[rng.random(shape) < rng.choice([0, 0.06])] = np.nan
    study = Study(
        names, [makers[name](size) for name, size in zip(names, shape, strict=True)], values
    )
    if form == "scans":
        study.labels[1] = list(range(1, shape[1] + 1))
    return study


def matrix_rows(rng, names, labels, values, corner=None):
    corner = rng.choice(["", names[0]]) if corner is None else corner
    return [
        [corner, *labels[1]],
        *([label, *row] for label, row in zip(labels[0], values, strict=True)),
    ]


def with_extras(rng, heading, rows, described):
    """Add a counter and a descriptor of the column `described`, and maybe shuffle the rows."""
    if rng.random() < 0.4:
        groups = {
            label: "ab"[at % 2]
            for at, label in enumerate(dict.fromkeys(r[described] for r in rows))
        }
        heading = [*heading[: described + 1], "group", *heading[described + 1 :]]
        rows = [[*r[: described + 1], groups[r[described]], *r[described + 1 :]] for r in rows]
    if rng.random() < 0.3:
        rows = [rows[at] for at in rng.permutation(len(rows))]
    if rng.random() < 0.4:
        heading = [str(rng.choice(["", "rownames", "Obs", "line"])), *heading]
        rows = [[at, *row] for at, row in enumerate(rows, int(rng.integers(2)))]
    return [heading, *rows]


def tables_of(rng, study, form):
    """Give the rows of each file or sheet, by its name."""
    names, labels, values = study.names, study.labels, study.values
    if form == "long":
        heading, rows = [*names, "amount"], [[*own, value] for own, value in study.entries()]
        if rng.random() < 0.3:
            return {
                "data": with_extras(
                    rng, heading[-1:] + heading[:-1], [r[-1:] + r[:-1] for r in rows], 1
                )
            }
        return {"data": with_extras(rng, heading, rows, 0)}
    if form == "wide":
        pairs = itertools.product(enumerate(labels[0]), enumerate(labels[1]))
        rows = [[a, b, *values[i, j]] for (i, a), (j, b) in pairs]
        return {"data": with_extras(rng, [*names[:2], *labels[2]], rows, 0)}
    if form == "two headings":
        is_merged = rng.random() < 0.5
        upper = [
            a if not is_merged or not at else "" for a in labels[1] for at in range(len(labels[2]))
        ]
        rows = [[label, *values[at].ravel()] for at, label in enumerate(labels[0])]
        return {"data": [["", *upper], [names[0], *labels[2] * len(labels[1])], *rows]}
    if form == "matrix":
        return {"data": matrix_rows(rng, names, labels, values)}
    if form == "paired":
        upper = [cell for label in labels[1] for cell in (label, "")]
        rows = [
            [cell for value in row for cell in (label, value)]
            for label, row in zip(labels[0], values, strict=True)
        ]
        return {"data": [upper, ["nm", "counts"] * len(labels[1]), *rows]}
    if form == "scans":
        return {
            "data": [
                [label, value]
                for scan in values.T
                for label, value in zip(labels[0], scan, strict=True)
            ]
        }
    corner = str(rng.choice(["", names[1]]))
    slices = [matrix_rows(rng, names[1:], labels[1:], each, corner) for each in values]
    if form == "blocks":
        return {
            "data": [
                row
                for at, own in zip(labels[0], slices, strict=True)
                for row in ([f"Time {at} h"], *own, [])
            ]
        }
    return {str(label): own for label, own in zip(labels[0], slices, strict=True)}


def written(rng, tables, form, folder):
    """Write the tables in one dialect, and give the path to read."""
    above = [[], [["Results of May"], []], [["Reader", "demo"], ["Gain", 50], []]][rng.integers(3)]
    below = [[], [[], ["Exported on Friday"]]][rng.integers(2)]
    tables = {name: [*above, *rows, *below] for name, rows in tables.items()}
    if form == "sheets" or (form != "files" and rng.random() < 0.2):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in tables.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append([None if cell == "" or cell != cell else cell for cell in row])
        book.save(folder / "book.xlsx")
        return folder / "book.xlsx"

    separator, decimal = [",.", ";,", ";.", "\t.", "\t,"][rng.integers(5)]
    missing, encoding = (
        rng.choice(["", "NA", "NaN"]),
        rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    )
    is_padded, ending = rng.random() < 0.3, rng.choice(["\n", "\r\n"])

    def typed(cell):
        if isinstance(cell, str):
            return cell
        return missing if cell != cell else f"{cell:.10g}".replace(".", decimal)

    for name, rows in tables.items():
        width, text = max(map(len, rows)) if is_padded else 0, io.StringIO()
        padded = ([*map(typed, row), *[""] * (width - len(row))] for row in rows)
        csv.writer(text, delimiter=separator, lineterminator=ending).writerows(padded)
        (folder / f"{name}.csv").write_bytes(text.getvalue().encode(encoding))
    return folder if form == "files" else folder / "data.csv"


def is_study(x, study):
    """Tell whether a DataArray holds the study, with its modes and labels in any order."""
    if sorted(x.shape) != sorted(study.values.shape):
        return False
    for dims in itertools.permutations(x.dims):
        found = [[as_label(each) for each in x[dim].values.tolist()] for dim in dims]
        if all(
            sorted(a, key=str) == sorted(map(as_label, b), key=str)
            for a, b in zip(found, study.labels, strict=True)
        ):
            order = [
                [a.index(as_label(label)) for label in b]
                for a, b in zip(found, study.labels, strict=True)
            ]
            if np.allclose(x.transpose(*dims).values[np.ix_(*order)], study.values, equal_nan=True):
                return True
    return False


def as_label(label):
    return label if isinstance(label, str) else float(label)

"""Reading a table of a million rows, beside pandas and calamine. Run it with `make bench`."""

import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
from python_calamine import CalamineWorkbook
from tables import print_table
from timing import race

import tnviz

SHAPE = 1000, 50, 20
_PEAK = (
    "import sys, tnviz; tnviz.load_labelled(sys.argv[1]); "
    "print(int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) // 1024)"
)


def long_table() -> pd.DataFrame:
    labels = [f"s{n}" for n in range(SHAPE[0])], range(SHAPE[1]), [f"m{n}" for n in range(SHAPE[2])]
    index = pd.MultiIndex.from_product(labels, names=["sample", "time", "marker"])
    values = np.random.default_rng(0).normal(100, 30, len(index)).round(4)
    return pd.DataFrame({"value": values}, index).reset_index()


def write_workbook(table: pd.DataFrame, path: Path) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(list(table))
    for row in table.itertuples(index=False):
        sheet.append(row)
    book.save(path)


def calamine_rows(path: Path) -> object:
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()


def peak_megabytes(path: Path) -> int:
    """Measure a whole process, on Linux.

    pyarrow's memory is hidden from tracemalloc, and `getrusage` would give the parent's peak.
    """
    return int(subprocess.check_output([sys.executable, "-c", _PEAK, path]))


def main() -> None:
    warnings.simplefilter("ignore")
    table = long_table()
    with tempfile.TemporaryDirectory() as folder:
        long, commas, wide, named, book = (
            Path(folder, name) for name in ("a.csv", "b.csv", "c.csv", "d.csv", "e.xlsx")
        )
        table.to_csv(long, index=False)
        table.replace({"sample": {"s7": "s" * 100}}).to_csv(named, index=False)
        table.to_csv(commas, index=False, sep=";", decimal=",")
        table.pivot(index=["sample", "time"], columns="marker")["value"].to_csv(wide)
        write_workbook(table[:200_000], book)
        cases = {
            "Long CSV, a million rows": (long, partial(pd.read_csv, long)),
            "The same with decimal commas": (
                commas,
                partial(pd.read_csv, commas, sep=";", decimal=","),
            ),
            "Wide CSV, a million values": (wide, partial(pd.read_csv, wide)),
            "Long workbook, 200,000 rows": (book, partial(calamine_rows, book)),
        }
        rows = []
        for name, (path, peer) in cases.items():
            ours, theirs = race(partial(tnviz.load_labelled, path), peer, threads=1, turns=3)
            rows.append([name, f"{ours:.2f} s", f"{ours / theirs:.1f}"])
        print_table("Reading tables", ["File", "Our time", "Times the peer's"], rows)
        peaks = [["Short labels", str(peak_megabytes(long))]]
        peaks.append(["One label of 100 characters", str(peak_megabytes(named))])
        print_table("Peak memory", ["The long CSV", "MB"], peaks)


if __name__ == "__main__":
    main()

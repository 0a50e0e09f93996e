"""What the export may touch. tests/browser/test_learn.py walks the real one."""

import pytest

from tnviz import InputError
from tnviz.site import export, pages


@pytest.fixture
def write(monkeypatch, tmp_path):
    def write(**files):
        makers = {name: text.upper for name, text in files.items()}
        monkeypatch.setattr(export, "site_files", lambda _app: makers)
        export.export(tmp_path)
        return {p.name: p.read_text() for p in tmp_path.iterdir() if p.suffix != ".json"}

    return write


def test_it_replaces_and_removes_only_its_own_unchanged_files(write, tmp_path):
    (tmp_path / "CNAME").write_text("mine")
    write(index="a", old="b", edited="c")
    (tmp_path / "edited").write_text("mine")
    assert write(index="d") == {"CNAME": "mine", "edited": "mine", "index": "D"}


@pytest.mark.parametrize("name", ["index", "new", "tnviz-site.json"])
def test_a_file_of_someone_elses_stops_it_before_anything_is_written(write, tmp_path, name):
    write(index="a")
    (tmp_path / name).write_text("mine")
    before = {each: each.read_bytes() for each in tmp_path.iterdir()}
    with pytest.raises(InputError, match=f"has {name}.*Nothing was written"):
        write(first="b", index="c", new="d")
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before


def test_a_bad_folder_or_address_is_named(tmp_path):
    (file := tmp_path / "file").touch()
    with pytest.raises(InputError, match="file cannot be written"):
        export.export(file)
    with pytest.raises(InputError, match="must be an address"):
        export.export(tmp_path, "example.org")


def test_links_go_to_the_app_that_is_named():
    page = pages.site_files("https://example.org/tnviz/")["order.html"]()
    assert 'href="https://example.org/tnviz/draw?network=ij%2Cjk' in page

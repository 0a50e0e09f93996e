import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import tnviz

VARIABLES = json.loads((Path(__file__).parent / "files/variables.json").read_text("utf-8"))


@pytest.mark.parametrize("link", VARIABLES)
def test_a_view_saves_every_variable_that_it_saved(link, saved_at):
    assert set(VARIABLES[link].split()) <= set(saved_at(link))


@pytest.mark.parametrize("suffix", ["npz", "mat"])
def test_saved_images_open_whole(released, suffix):
    data = tnviz.load_dataset(released / f"images.{suffix}")
    expected = np.add.outer(10 * np.arange(8), np.arange(90).reshape(6, 5, 3))
    assert np.allclose(255 * data.images, expected)
    assert (data.class_names, data.labels.tolist()) == (("cat", "héron"), [0] * 4 + [1] * 4)
    assert data.groups.tolist() == [0, 0, 1, 1, 2, 2, 3, 3]
    assert data.image_names[3:5] == ("cat/b/1.png", "héron/a/0.png")


@pytest.mark.parametrize("suffix", ["npz", "mat"])
def test_a_saved_tensor_opens_whole(released, suffix):
    expected = np.append(np.arange(-5, 18), np.nan).reshape(2, 3, 4)
    assert np.array_equal(tnviz.load_tensor(released / f"tensor.{suffix}"), expected, True)


@pytest.mark.parametrize("kept", ["eth80-download-32-view-v1.npz", "eth80-download.archive"])
def test_either_file_of_the_cache_gives_eth80_without_a_download(released, tmp_path, kept):
    (tmp_path / "cache").mkdir()
    shutil.copy(released / "cache" / kept, tmp_path / "cache")
    data = tnviz.load_eth80()
    assert data.image_names == tuple(f"{c}{n}-000-000" for c in ("apple", "car") for n in (2, 4))
    assert np.allclose(255 * data.images[-1], (220, 50, 0))


def test_the_json_of_a_run_keeps_every_field(released, read_and_written):
    text = (released / "reproduce.json").read_text("utf-8")
    then, now = json.loads(text), json.loads(read_and_written(text))
    for old, new in zip(then.pop("cells"), now["cells"], strict=True):
        for name, value in old.items():
            assert new[name] == (
                pytest.approx(value, abs=2e-4) if name in ("mean", "sd") else value
            )
    assert then.items() <= now.items()

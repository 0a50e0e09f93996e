"""A random tensor in a random layout and dialect comes back, or is offered. No other one does."""

import numpy as np
import pytest

import tnviz
from tests.io.tables.table_forms import FORMS, is_study, random_study, tables_of, written
from tnviz.io.loading import LabelledReader
from tnviz.io.source import Source
from tnviz.io.tables.cell_roles import Role, cell_roles
from tnviz.io.tables.placement import place

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def study_in(folder, form, seed):
    rng = np.random.default_rng([seed, FORMS.index(form)])
    study = random_study(rng, form)
    (folder := folder / str(seed)).mkdir()
    return study, written(rng, tables_of(rng, study, form), form, folder)


@pytest.mark.parametrize("form", FORMS)
def test_a_table_gives_its_tensor_or_a_question_that_offers_it(tmp_path, form):
    asked = 0
    for seed in range(40):
        study, path = study_in(tmp_path, form, seed)
        try:
            found = [tnviz.load_labelled(path)]
        except tnviz.InputError:
            asked += 1
            found = [tnviz.load_labelled(path, layout=each) for each in tnviz.table_layouts(path)]
        assert any(is_study(x, study) for x in found), seed
    assert asked <= 2


@pytest.mark.parametrize("form", FORMS)
def test_every_cell_has_a_role_and_a_saved_layout_reads_the_same(tmp_path, form):
    for seed in range(5):
        study, path = study_in(tmp_path, form, seed)
        layout = tnviz.table_layouts(path)[0]
        layout.save(tmp_path / "layout.json")
        assert tnviz.Layout.of(tmp_path / "layout.json") == layout
        assert is_study(tnviz.load_labelled(path, layout=tmp_path / "layout.json"), study)
        values = 0
        for grid in LabelledReader(Source.at(path)).tables.chosen(layout):
            roles = cell_roles(grid, place(grid, layout))
            assert (roles[grid.codes != 0] != Role.EMPTY).all()
            values += np.count_nonzero(roles == Role.VALUE)
        assert values == study.values.size

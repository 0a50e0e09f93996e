"""The choice of targets and folds, and the calibration that follows from it."""

from dataclasses import replace

import numpy as np

import tnviz
from tnviz._support.wording import shortened
from tnviz.app.pages.analyse.analysis import Analysis
from tnviz.app.pages.analyse.new_samples.model_in_use import ModelInUse
from tnviz.app.pages.analyse.new_samples.settings import FOLD_BY, FOLDS, MAX_PROPOSED, TARGETS
from tnviz.app.runtime.cache import cached
from tnviz.app.runtime.waiting import progress_bar
from tnviz.app.settings.kinds import Menu, Multiselect
from tnviz.app.settings.preparation import Prepared
from tnviz.app.widgets.uploads import saved_model, upload
from tnviz.data.bundled import MIXTURES
from tnviz.data.labels import are_known
from tnviz.data.modes import Mode
from tnviz.experiments.calibration.fitting import calibrate
from tnviz.experiments.calibration.targets import numeric_descriptors
from tnviz.scripts.calls import Call, Variable

_calibrate = cached(calibrate)
_SAVING = '# model.save("model.npz") keeps it, and tnviz.load_model opens it again.'


def choose(prepared: Prepared) -> None:
    """Show the controls. The link then holds the targets, so that the saved files have them."""
    targets = _targets_control(prepared)
    if targets.options:
        TARGETS.write(targets.show())
    _folds_control(prepared).show()
    FOLDS.show()


def is_in_use(prepared: Prepared) -> bool:
    """Tell whether the analysis has a calibration: whether it has targets, or new samples."""
    if _is_example(prepared) or saved_model.new_files():
        return True
    return TARGETS.text() is not None and bool(_targets_control(prepared).read())


def model_in_use(analysis: Analysis) -> ModelInUse:
    prepared = analysis.prepared
    names = _numbered_descriptors(prepared)
    targets = [names[number] for number in _targets_control(prepared).read()]
    fold_by = _folds_control(prepared).read()
    dealing = {"groups": names[fold_by]} if fold_by in names else {"split": fold_by}
    ranks = analysis.ranks
    call = Call(
        tnviz.calibrate,
        prepared.unscaled,
        ranks if len(ranks) > 1 else ranks[0],
        target=targets or None,
        model=analysis.method.name,
        **analysis.options,
        **prepared.scaling,
        folds=FOLDS.read(),
        **dealing,
    ).using(_calibrate)
    with progress_bar():
        model = call.value
    ending = f"print(model.validation)\n{_SAVING}" if targets else _SAVING
    loaded = upload.loaded()
    if prepared.source["tensor"] != upload.OWN or not loaded or not loaded.choices:
        return ModelInUse(Variable("model", call, value=model, then=ending), _is_example(prepared))
    reading = Variable("model", call, value=model).method("read_with", **loaded.choices)
    return ModelInUse(Variable("model", reading, then=ending))


def why_no_target(prepared: Prepared) -> str:
    if _targets_control(prepared).options:
        return "Choose a target in the sidebar to see predicted against measured values."
    return (
        "No descriptor of the samples holds numbers, so there is nothing to predict. The values "
        "to predict can be a column of your table, or a separate sheet or file with a row for "
        "each sample. If such a sheet or file was left out, click **Read it another way**, select "
        "the sheet or file, and say that it describes a mode. For an example, open the data set "
        "**Synthetic dye mixtures**."
    )


def _is_example(prepared: Prepared) -> bool:
    return prepared.source["tensor"] == MIXTURES


def _samples(prepared: Prepared) -> Mode:
    modes = prepared.tensor.modes
    return modes[modes.number(None)]


def _numbered_descriptors(prepared: Prepared) -> dict[str, str]:
    return {str(number): name for number, name in enumerate(_samples(prepared).descriptors, 1)}


def _targets_control(prepared: Prepared) -> Multiselect:
    samples = _samples(prepared)
    numeric = numeric_descriptors(samples)
    offered = {
        number: name
        for number, name in _numbered_descriptors(prepared).items()
        if name in numeric and are_known(samples.descriptors[name]).sum() >= 2
    }
    return replace(TARGETS, options=offered, default=list(offered)[:MAX_PROPOSED])


def _folds_control(prepared: Prepared) -> Menu:
    """Offer also the descriptors that put every sample in one of several groups."""
    samples = _samples(prepared)
    options = dict(FOLD_BY.options)
    for number, name in _numbered_descriptors(prepared).items():
        values = samples.descriptors[name]
        if are_known(values).all() and 1 < len(np.unique(values)) <= samples.size / 2:
            options[number] = f"Folds by {shortened(name, 24)}"
    return replace(FOLD_BY, options=options)

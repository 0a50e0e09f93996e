"""Every declared setting at both of its ends, and nonsense in every link parameter.

Each case says what it expects: a finished view in which the control has a certain value, or a
certain message in place of the view. They take too long for `make test`, so
`make extremes` runs them.
"""

from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import partial
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

import numpy as np
import pytest
import xarray

import tnviz
from tests.app.visiting import click, figure_text, go_to, prose, shown, upload, visit
from tests.support import labelled, png
from tnviz.app.navigation import PAGES
from tnviz.app.settings import kinds
from tnviz.app.settings.kinds import (
    Menu,
    Multiselect,
    Setting,
    Slider,
    Sliders,
    Steps,
    TextField,
    Toggle,
)
from tnviz.app.widgets import eth80_setup
from tnviz.course.lessons import course
from tnviz.experiments.perturbations import PERTURBATIONS

ENTRIES = {entry.name: entry for entry in PAGES}
CLASSIFY = "data=shapes&repeats=1&train=10&features=none&classifier=1-nn"
# `upload` is no link parameter. It names what the visitor sends before they open the link.
UPLOADED = "tensor=own&upload=cube"
RECORDED = "data=own&upload=recordings"
OF_ORDER_6 = "data=own&upload=order-6"
MEASURED = "data=measured&tensor=serology"
QUICK = "repeats=1&features=sum&classifier=1-nn"
# Links that between them show every control of a page. A control is tried once for each range that
# it has in them, in the first that shows it so.
VIEWS = {
    "home": [""],
    "learn": [f"lesson={name}" for name in course()],
    "data": ["", "data=shapes"],
    "analyse": [
        *(f"{UPLOADED}&view={view}" for view in ("components", "look", "rank", "check", "save")),
        f"{UPLOADED}&view=prepare&band=10",
        f"{UPLOADED}&view=components&model=tucker",
        f"{UPLOADED}&view=components&model=ll1",
        "tensor=serology&view=components&starts=1",
        "tensor=serology&view=prepare",
        "tensor=mixtures&view=new&starts=1",
    ],
    "compare": [
        "tensor=planted&budget=300&methods=cpd,ll1,tucker,tt,ring,svd",
        "tensor=planted&budget=300&methods=none&view=inside",
        "tensor=image&budget=300&methods=cpd,tucker,tt,ring,svd",
        "data=shapes&budget=300&methods=none&view=inside&fit=tt",
        f"{UPLOADED}&methods=svd",
        "task=fill&tensor=mixtures&methods=tt&holes=fibres",
        "task=fill&tensor=mixtures&methods=tt&holes=painted",
        "task=fill&tensor=il2&methods=tt&holes=own",
        "task=denoise&tensor=mixtures&methods=tt",
        f"{UPLOADED}&methods=none&view=rising&cpd=3",
    ],
    "networks": [
        "summands=6&topology=chain",
        "summands=6&topology=chain&fill=images&data=shapes",
        "topology=own&einsum=abcd,ia,jb,kc,ld",
    ],
    "draw": [
        "",
        "view=contract",
        "view=split&network=ijk->ijk",
        "view=fit",
        "view=fit&network=aib,bjc,cka->ijk&sizes=a 2,b 2,c 2",
        "view=fit&picture=own&data=own&upload=images",
    ],
    "common": ["data=shapes&terms=1&rank=2", "group=s1&terms=1&rank=2", f"{MEASURED}&terms=1"],
    "fusion": ["data=shapes", "", "data=shapes&channels=edges", MEASURED, OF_ORDER_6],
    "classify": [
        CLASSIFY,
        f"{CLASSIFY}&features=ll1-weights&terms=1&rank=1",
        f"{CLASSIFY}&features=pca,stacking&components=2",
        f"{CLASSIFY}&features=pca,stacking&components=2&view=rank",
        f"{CLASSIFY}&classifier=rbf-svm",
        f"{CLASSIFY}&classifier=lda-cosine",
        *(f"{CLASSIFY}&view=perturb&perturb={name}" for name in PERTURBATIONS),
        f"{MEASURED}&{QUICK}",
        f"{RECORDED}&{QUICK}",
        f"{OF_ORDER_6}&{QUICK}",
    ],
    "papers": ["", "data=eth80"],
}

# The cases that end in a message, by page and by link, which ends with the setting that is tried.
# "*" is any text, and the first match counts. Every other case must end in a finished view.
MESSAGES = {
    ("papers", "*&data=eth80"): None,  # the stored run needs no images
    ("*", "*&data=eth80"): "Get ETH-80",
    ("*", "*&data=own"): "Open your own data",
    ("classify", "*&tensor=kinetic"): "No descriptor gives each sample a class",
    ("classify", "*&tensor=il2"): "No descriptor gives each ligand a class",
    ("*", "*&tensor=own"): "Open your own data",
    ("draw", "*&picture=own"): "Open your own data",
    ("analyse", "tensor=serology*&nonnegative=1,2,3"): "The tensor is centred across 'sample'",
    ("compare", "*&methods=none"): "Choose a method in the sidebar",
    ("compare", "*holes=fibres*hidden=[9i]*"): "Every entry is missing at sample",
    ("learn", "*&lesson=end"): "The course, and your results",
    ("learn", "*&outer.[abc]=*"): "needs 1 to 4 numbers",
    ("networks", "*&einsum=*&einsum=*"): "At character",
}
ALL_SAMPLES = ",".join(map(str, range(1, 13)))
ONE_CORE = "view=split&network=ijk->ijk"
# The settings that have no range. Each has links, with a text that the finished view must show.
FREE_FORM = {
    ("home", "data"): {"data=own": "Pick a face"},
    ("analyse", "calibration"): {"calibration=other&view=look": "What is in my data"},
    ("compare", "strokes"): {
        "task=fill&tensor=mixtures&methods=tt&holes=painted&strokes=0.0.5.5_99.1.1.1": "best",
    },
    ("learn", "homework"): {"homework=tucker,cpd": "6. The CPD"},
    ("papers", "live"): {"live=orl&splits=1": "Live, on 1 split from seed 0"},
    ("draw", "network"): {
        "network=->": "each core needs an index",
        f"network={'i,' * 500}i->i": "There may be at most 25 cores",
    },
    ("draw", "sizes"): {
        "network=i->i&sizes=i 0": "could not be used: ` i 0 `",
        "network=ij,jk->ik&view=contract&sizes=i 1,j 1000000": "Bond j, of size 1,000,000",
    },
    ("draw", "cores"): {"network=ij,jk->ik&view=contract&cores=P 900 -900,Q 0 0": "joins P and Q"},
    ("draw", "order"): {
        "network=ia,ab,bj&view=contract&order=1-2,0-1": "Physical core BC",
        "network=ia,ab,bj&view=contract&order=0-1,0-1": "Physical core AB",
    },
    # The picture is folded into 12 × 9 × 90, and all the legs cannot leave the core.
    ("draw", "legs"): {
        f"{ONE_CORE}&legs=k&bond=1": f"|{90 + 12 * 9} numbers|",
        f"{ONE_CORE}&legs=ijk&bond=1": f"|{12 + 9 * 90} numbers|",
    },
    ("draw", "cuts"): {
        "view=fit&network=ia,ajk->ijk&cuts=B A i": f"stores **{3 * (12 + 9 * 90):,}** numbers"
    },
}
PREPARING = {
    "without1": {
        "without1=1,12": "10 × 10 × 8",
        f"without1={ALL_SAMPLES}": "This removal would leave 0 of the labels along sample",
    },
    "without2": {"without2=-1e9 to 370": "12 × 2 × 8", "without2=x": "x is not a list of numbers"},
    "without3": {"without3=250, 320": "12 × 10 × 6"},
    **{f"without{mode}": {f"without{mode}=1": "12 × 10 × 8"} for mode in (4, 5, 6)},
    "refits": {"refits=1,12": "Left out sample mix12 after a check"},
    "made-for": {"without1=1&made-for=serology-1": "12 × 10 × 8"},
}
FREE_FORM |= {
    (page, name): {f"{UPLOADED}&{start}&{query}": text for query, text in links.items()}
    for page, start in [("analyse", "view=look"), ("compare", "methods=svd")]
    for name, links in PREPARING.items()
}
# /compare takes these from /analyse, and has no control for them.
FREE_FORM |= {
    ("compare", name): {f"{UPLOADED}&methods=svd&{query}": text}
    for name, query, text in [
        ("band", "band=10", "Masked emission within 10 of excitation"),
        ("below", "band=10&below=on", "of excitation, and below"),
        ("band2", "band2=10", "of twice the excitation"),
        ("centre", "centre=1", "Centred across sample"),
        ("scale", "scale=3", "Scaled within excitation"),
    ]
}
FREE_FORM["compare", "without"] = {"tensor=serology&methods=svd&without=1.1.1": "status Deceased"}
# The papers' pages do so too.
FREE_FORM |= {
    (page, name): {f"{RECORDED}&{QUICK}&terms=1&{query}": text}
    for page, all_are_kept in [
        ("common", "the set's 12 samples"),
        ("fusion", "all 12 samples"),
        ("classify", "on 9 samples only, and tested on the other 3"),
    ]
    for name, query, text in [
        ("without", "without=1.1.1,1.1.99", "Left out subject s1"),
        ("without1", "without1=1", "Left out recording r001"),
        (
            "without2",
            "without2=0 to 999",
            "This removal would leave 0 of the labels along emission",
        ),
        ("without3", "without3=250", "Left out excitation 250"),
        *((f"without{mode}", f"without{mode}=1", all_are_kept) for mode in (4, 5, 6)),
        ("refits", "refits=2", "Left out recording r002 after a check"),
        ("made-for", "without1=1&made-for=serology-1", all_are_kept),
        ("band", "band=10", "Masked emission within 10 of excitation"),
        ("below", "band=10&below=on", "of excitation, and below"),
        ("band2", "band2=10", "of twice the excitation"),
        ("emission", "band=10&emission=3", "Masked excitation within 10 of emission"),
        ("centre", "centre=1", "Centred across recording"),
        ("scale", "scale=3", "Scaled within excitation"),
    ]
}
# The pages that take a set of images, each with a link and a figure that it must show.
ON_ETH80 = {
    "data": ("", "The gallery"),
    "compare": ("tensor=set&methods=tucker,tt,svd", "Fits and residuals"),
    "networks": ("fill=images", "The images"),
    "common": ("", "Cosine similarity"),
    "fusion": ("", "The whole set"),
    "classify": ("repeats=1&features=sum&classifier=1-nn", "One image, explained"),
}
MAX_OPTIONS = 15  # of a longer menu, only the first and the last are tried
TOO_MANY_DIGITS = "9" * 5000  # `int` refuses it, and `float` reads it as infinity
NONSENSE = ["\0💥<b>`*[a](b)", "nan", ",,x", TOO_MANY_DIGITS]


class Case(NamedTuple):
    """What a link says of a setting, and the value that its control must then have."""

    text: str
    value: object


@dataclass(frozen=True)
class Clicked(Setting):
    """Stands for the control of a setting that is chosen by a click, on one of `offered`."""

    offered: tuple[str, ...] = ()


class View(NamedTuple):
    """A page's controls, each with its value, and what else it shows.

    Attributes:
        is_finished: it came to its Save menu, and showed no error.
    """

    controls: dict[str, tuple[Setting, object]]
    is_finished: bool
    figures: list[str]
    text: str

    @property
    def values(self):
        return {name: value for name, (_, value) in self.controls.items()}


def cube():
    """Write a small table of fluorescence: samples by emission by excitation."""
    x = labelled(np.abs(tnviz.planted_tensor(2, 0.05)[:36:3, :30:3, :24:3]))
    x = x.assign_coords(emission=np.arange(300, 400, 10), excitation=np.arange(250, 330, 10))
    return x.to_dataframe("value").reset_index().to_csv(index=False).encode()


def described(name):
    """Write a table whose samples have a class and a subject, with two other modes or five."""
    sizes = {"emission": range(300, 400, 10), "excitation": range(250, 330, 10)}
    if name == "order-6":
        sizes = {mode: range(1, 5) for mode in ("row", "column", "depth", "time", "dose")}
    x = xarray.DataArray(
        np.random.default_rng(0).random((12, *map(len, sizes.values()))).round(3),
        {"recording": [f"r{number:03}" for number in range(1, 13)], **sizes},
    )
    table = x.to_dataframe("value").reset_index()
    numbers = table["recording"].str[1:].astype(int) - 1
    table.insert(1, "subject", "s" + (numbers // 3 + 1).astype(str))
    table.insert(2, "activity", np.array(["run", "sit", "walk"])[numbers % 3])
    return table.to_csv(index=False).encode()


def send(name):
    """Give a visitor who has uploaded the "cube", "recordings", "order-6" or some "images"."""
    page = visit("data", data="own")
    if name == "cube":
        return click(upload(page, {"cube.csv": cube()}), "Use this tensor")
    if name in ("recordings", "order-6"):
        return click(upload(page, {"a.csv": described(name)}), "Use this tensor")
    images = np.random.default_rng(0).integers(0, 256, (3, 12, 12))
    return upload(page, {f"{number}.png": png(image) for number, image in enumerate(images)})


def cases(setting):
    """List a control's extremes. Numbers lie beyond its ends, so they must be clipped to them."""
    match setting:
        case Clicked(offered=offered):
            return [Case(offered[0], 0), Case(offered[-1], len(offered) - 1)]
        case Slider(minimum=minimum, maximum=maximum):
            return [Case(str(minimum - 1), minimum), Case(str(maximum + 1), maximum)]
        case Sliders(limits=limits) if limits:
            below = Case(setting.link_text([0] * len(limits)), (1,) * len(limits))
            above = Case(setting.link_text([limit + 1 for limit in limits]), tuple(limits))
            return [below, above]
        case Sliders():
            return []
        case Steps(steps=steps):
            return [Case("-inf", steps[0]), Case("inf", steps[-1])]
        case Menu(options=options):
            names = list(options)
            if len(names) > MAX_OPTIONS:
                names = [names[0], names[-1]]
            return [Case(name, name) for name in names]
        case Multiselect(options=options):
            return [Case(setting.link_text(names), names) for names in ([], list(options))]
        case Toggle():
            return [Case("on", True), Case("off", False)]
        case TextField():
            return [Case(text, text) for text in NONSENSE]
    raise AssertionError(f"No cases for a {type(setting).__name__}.")


def nonsense_link(settings, text):
    """Put a text in every parameter to which it is no value."""
    readers = (TextField, Steps) if text == TOO_MANY_DIGITS else TextField
    taking = {setting.name for setting in settings if isinstance(setting, readers)}
    if text.isalpha():
        taking.add("network")  # any word is an einsum
    names = [setting.name for setting in settings if setting.name not in taking]
    return dict.fromkeys([*names, "unheard-of"], text)


def expected_message(page, start, name, text):
    """Give the message that a case must end in, or None if it must end in a view."""
    link = f"{urlencode(start)}&{name}={text}"
    for (page_pattern, link_pattern), message in MESSAGES.items():
        if fnmatchcase(page, page_pattern) and fnmatchcase(link, link_pattern):
            return message
    return None


@pytest.fixture
def look(monkeypatch, offered):
    """Gives the `View` at a link."""
    controls = {}

    def recording(show):
        def recorded(setting, *args, **kwargs):
            value = show(setting, *args, **kwargs)
            controls[setting.name] = setting, value
            return value

        return recorded

    for kind in vars(kinds).values():
        if isinstance(kind, type) and "show" in vars(kind):
            monkeypatch.setattr(kind, "show", recording(kind.show))

    pick = Setting.picked

    def recorded_pick(setting, offered, default=0):
        position = pick(setting, offered, default)
        if len(offered) > 0:
            clicked = Clicked(setting.name, "", "", tuple(map(str, offered)))
            controls.setdefault(setting.name, (clicked, position % len(offered)))
        return position

    monkeypatch.setattr(Setting, "picked", recorded_pick)

    def look(page, link):
        open_link = partial(go_to, send(link["upload"])) if "upload" in link else visit
        controls.clear()
        offered.clear()
        app = open_link(page, **link)
        headings = [element.value for element in (*app.title, *app.info)]
        text = " ".join([*headings, prose(app), figure_text(app)])
        is_finished = bool(offered) and "That did not work" not in text
        if is_finished and offered[-1].unfinished:  # conftest.py stops a chart from filling in
            is_finished = offered[-1].unfinished_figure is not None
        return View(dict(controls), is_finished, list(shown(app)), text)

    return look


@pytest.fixture(scope="module")
def surveys():
    return {}


@pytest.fixture
def views(page, look, surveys):
    """The page's links in `VIEWS`, each with its view."""
    if page not in surveys:
        links = [dict(parse_qsl(query)) for query in VIEWS[page]]
        surveys[page] = [(link, look(page, link)) for link in links]
    return surveys[page]


def distinct_controls(views, pattern):
    """Yield a setting's controls, one for each range, with the link and the view that have it."""
    seen = []
    for link, view in views:
        for name, (control, _) in view.controls.items():
            # What can be clicked differs in every view, so the first stands for all.
            its_range = name if isinstance(control, Clicked) else replace(control, default=None)
            if fnmatchcase(name, pattern) and its_range not in seen:
                seen.append(its_range)
                yield control, link, view


DECLARED = [
    pytest.param(page, setting, id=f"{page}-{setting.name}")
    for page, entry in ENTRIES.items()
    for setting in entry.settings()
    if (page, setting.name) not in FREE_FORM
]


@pytest.mark.parametrize(("page", "declared"), DECLARED)
def test_the_ends_of_a_control_give_what_is_expected(page, declared, views, look, subtests):
    controls = list(distinct_controls(views, declared.name))
    assert controls, "Add a link that shows this control to VIEWS, or its cases to FREE_FORM."
    for control, start, opening in controls:
        for case in cases(control):
            if case.value == opening.values[control.name]:
                continue
            link = start | {control.name: case.text}
            with subtests.test(f"{start} {control.name}={case.text[:40]!r}"):
                view = look(page, link)
                assert view.values[control.name] == case.value
                message = expected_message(page, start, control.name, case.text)
                if message:
                    assert message in view.text
                else:
                    assert view.is_finished, view.text[-400:]


@pytest.mark.parametrize(("page", "name"), FREE_FORM)
def test_a_free_form_setting_gives_what_is_expected(page, name, look, subtests):
    for query, expected in FREE_FORM[page, name].items():
        with subtests.test(query[:200]):
            view = look(page, dict(parse_qsl(query)))
            assert view.is_finished, view.text[-400:]
            assert expected in view.text


@pytest.mark.parametrize("page", ON_ETH80)
def test_the_largest_built_in_set_gives_a_finished_view(page, eth80, look, monkeypatch):
    monkeypatch.setattr(eth80_setup, "_installed", lambda _given: eth80)
    query, title = ON_ETH80[page]
    view = look(page, {"data": "eth80", **dict(parse_qsl(query))})
    assert view.is_finished, view.text[-400:]
    assert title in view.figures


@pytest.mark.parametrize("page", ENTRIES)
def test_nonsense_in_every_other_parameter_leaves_each_view_as_it_is(page, views, look, subtests):
    for number, (start, opening) in enumerate(views):
        assert opening.is_finished, (start, opening.text[-400:])
        controls = [control for control, _ in opening.controls.values()]
        # The first view gets every kind of nonsense, and the others one each.
        texts = [NONSENSE[number % len(NONSENSE)]] if number else NONSENSE
        for text in texts:
            link = nonsense_link([*ENTRIES[page].settings(), *controls], text) | start
            with subtests.test(f"{start} {text[:40]!r}"):
                view = look(page, link)
                assert view.is_finished, view.text[-400:]
                assert view.values == opening.values
                assert view.figures == opening.figures

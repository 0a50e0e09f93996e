import tnviz
from tests.app.visiting import visit
from tnviz.experiments.classifiers import ClassifierSpec

QUICK = {"data": "shapes", "features": "sum", "repeats": 1, "train": 10}


def test_visitors_share_each_fit_and_each_classifier(empty_cache, monkeypatch):
    work_done = []

    def watch(owner, method):
        work = getattr(owner, method)
        monkeypatch.setattr(owner, method, lambda *args: work_done.append(method) or work(*args))

    def work_for(**link):
        work_done.clear()
        visit("classify", **QUICK, **link)
        return work_done

    watch(tnviz.SumOfNetworks, "fit")
    watch(ClassifierSpec, "build")
    assert work_for(classifier="1-nn") == ["fit", "build", "build"]  # the second for raw pixels
    assert work_for(classifier="1-nn") == []
    assert work_for(classifier="3-nn") == ["build", "build"]
    assert work_for(classifier="3-nn", view="perturb") == []

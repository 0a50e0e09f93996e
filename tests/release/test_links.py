"""Each released link parameter, and each of its named values, changes what its page shows."""

import pytest

PLANTED = "compare?tensor=planted&view=inside"
CLASSIFY = "classify?data=shapes&repeats=1&train=10&features=none&classifier=1-nn"
WEIGHTED = "networks?fill=images&data=shapes&topology=chain&summands=6&x=1&y=1&w=1&v=1&u=1&t=1"
LINKS = {
    "home?": "step=2 item=9",
    "data?": "data=eth80|shapes|own class=s2",
    "compare?tensor=group&view=inside&budget=300": "tensor=image|set|planted|photo|kinetic|il2|"
    "pines|own data=shapes group=s2 seed=1 at=2",
    "compare?tensor=image&view=inside": "image=3",
    PLANTED: "planted=2 noise=50 seed=1 budget=200 penalty=on cpd=2 ll1=2,3 tucker=2,2,2 tt=2,2 "
    "svd=2 view=columns|rising|replay|advice fit=ll1|tucker|tt|svd column=2",
    "compare?tensor=planted&view=rising": "frame=2",
    "common?data=shapes&terms=1&rank=2": "data=orl method=cpd terms=2 rank=3 group=star seed=1",
    "common?group=s1&terms=1&rank=2": "image=3",
    "fusion?data=shapes": "data=orl r1=2 r2=2 r3=2 images=2 block=1 seed=1",
    "networks?": "topology=chain|cpd|ll1|train|ring|tree|grid|lone|pieces|own fill=images "
    "summands=3 copies=on part=A tol=0.5 seed=1",
    "networks?topology=own": "einsum=ia,aj",
    "networks?topology=own&einsum=abcd,ia,jb,kc,ld": "at=2",
    WEIGHTED: "data=orl x=2 y=2 w=2 v=2 u=2 t=2 weight-x=9 weight-y=9 weight-w=9 weight-v=9 "
    "weight-u=9 weight-t=9",
    CLASSIFY: "data=orl features=centred|pca|sum|stacking classifier=linear-svm|rbf-svm|"
    "fixed-rbf-svm|laplacian-svm|3-nn|cosine-10-nn|qd|lda-cosine|forest train=20 split=objects "
    "repeats=2 seed=1 view=rank|perturb cell=0-0",
    f"{CLASSIFY}&terms=1&rank=2&features=cpd": "features=cpd-common|cpd-weights|ll1|ll1-common|"
    "ll1-weights",
    f"{CLASSIFY}&features=ll1,pca,sum&terms=1&rank=2": "terms=2 rank=1 components=5 r1=2 r2=2 r3=2 "
    "inspect=pca",
    f"{CLASSIFY}&features=pca&components=2&classifier=rbf-svm": "gamma=2 classifier=mlp|"
    "unscaled-mlp",
    f"{CLASSIFY}&classifier=lda-cosine": "shrinkage=0.7",
    f"{CLASSIFY}&features=ll1-weights,pca,stacking&terms=1&rank=1&view=rank": "vary=rank|sides|"
    "colour|components",
    f"{CLASSIFY}&view=perturb": "perturb=shift|occlusion|brightness noise=10",
    **{
        f"{CLASSIFY}&view=perturb&perturb={name}": f"{name}=0"
        for name in ("shift", "occlusion", "brightness")
    },
    "papers?": "data=eth80 splits=2",
    "learn?": "lesson=tensorisation|unfolding|outer|colours|cpd|ll1|tucker|diagrams|parts|sums|"
    "judging",
}
LESSONS = {
    "tensors": "part=entry|slice mode=1|3 order=4 entry=0",
    "tensorisation": "kind=clip|subjects",
    "tensorisation&tensorisation.kind=clip": "frames=3",
    "unfolding": "mode=2|3 order=C matrix=reverse|shrink entry=0",
    "outer": "a=1,2 b=1,2 c=1,2 step=1|2 entry=0",
    "colours": "sample=0 blend=1 red1=0.125 green2=0.125 blue5=0.75",
    "cpd": "terms=2",
    "ll1": "rank=2",
    "tucker": "method=tt rank=4 colours=1",
    "diagrams": "network=dot|cpd|tucker|train bond=3",
    "parts": "face=2 row=3 column=3",
    "sums": "stage=tucker|images x=1 y=1 core=0",
    "sums&sums.stage=images": "rank=2",
    "judging": "classifier=rbf-svm split=objects",
}
LINKS |= {
    f"learn?lesson={link}": " ".join(f"{link.partition('&')[0]}.{each}" for each in keys.split())
    for link, keys in LESSONS.items()
}


@pytest.mark.parametrize("link", LINKS)
def test_every_released_parameter_has_its_effect(link, view_at):
    plain = view_at(link)
    assert view_at(f"{link}&unheard-of=1") == plain
    for key, values in (each.split("=") for each in LINKS[link].split()):
        seen = {plain}
        for value in values.split("|"):
            view = view_at(f"{link}&{key}={value}")
            assert view not in seen, f"{key}={value}"
            seen.add(view)

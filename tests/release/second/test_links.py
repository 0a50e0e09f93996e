"""Each link parameter that this release added, and each named value, changes what a page shows."""

import pytest

FITTED = "analyse?tensor=il2&cpd-rank=2&starts=1&nonnegative=none&highest=3"
SEROLOGY = "analyse?cpd-rank=2&starts=1&highest=3"
CHAIN = "draw?network=ij,jk,kl->il&sizes=i 2,j 3,k 4,l 5"
LINKS = {
    "analyse?view=look": "tensor=kinetic|il2|own without1=1,2 without2=1 without3=2 at=2",
    "analyse?tensor=kinetic&view=prepare": "without4=3",
    FITTED: "view=look|prepare|rank|check|save model=tucker cpd-rank=3 nonnegative=1|1,2,3,4 "
    "starts=2 refits=2 centre=2 scale=4",
    f"{FITTED}&view=rank": "highest=4",
    f"{FITTED}&view=check": "sample=5",
    f"{FITTED}&model=tucker": "tucker-ranks=2,2,2,2",
    SEROLOGY: "colour=none against=none",
    "compare?tensor=serology&view=inside&cpd=2": "without1=1,2 centre=1 scale=2 refits=3",
    "compare?tensor=planted&budget=300": "methods=cpd|ll1|tucker|tt|ring|svd|cpd,tt",
    "compare?tensor=planted&view=inside&methods=ring&fit=ring": "ring=2,1,2",
    "compare?tensor=planted&view=inside&cpd=6": "columns=2",
    "draw?": "network=ij,jk->ik view=contract|split|fit",
    CHAIN: "sizes=i 6|i 2 180 cores=A 0 0,B 100 0,C 300 90",
    f"{CHAIN}&view=contract": "order=1-2|0-1",
    "draw?network=ij,jk->ik&sizes=i 2,j 2,k 2&view=contract&order=0-1": "entry=1",
    "draw?view=fit": "picture=photo|own",
    "draw?view=split": "core=A bond=1",
    "draw?view=split&core=B": "legs=a|j",
    "fusion?data=shapes": "channels=edges|both axes=3",
    "classify?data=shapes&repeats=1&train=10&features=none&classifier=1-nn": "channels=edges|both "
    "view=own",
    "learn?": "lesson=unique|missing|order|end homework=tensors,cpd",
    "learn?lesson=tensorisation": "tensorisation.kind=edges",
    "learn?lesson=unique": "unique.angle=30",
    "learn?lesson=missing": "missing.rank=2 missing.hidden=50",
    "learn?lesson=order": "order.first=right order.size=2",
}


def changes(text):
    """Split "a=1|2 b=i 3" into its parameters and their values. A value may hold spaces."""
    words = text.split()
    starts = [at for at, word in enumerate(words) if "=" in word]
    for start, end in zip(starts, [*starts[1:], len(words)], strict=True):
        key, values = " ".join(words[start:end]).split("=")
        yield key, values.split("|")


@pytest.mark.parametrize("link", LINKS)
def test_every_released_parameter_has_its_effect(link, view_at):
    plain = view_at(link)
    assert view_at(f"{link}&unheard-of=1") == plain
    for key, values in changes(LINKS[link]):
        seen = {plain}
        for value in values:
            view = view_at(f"{link}&{key}={value}")
            assert view not in seen, f"{key}={value}"
            seen.add(view)

"""Pictures, and the figures of sets and of their features."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import ImageColor
from sklearn.decomposition import PCA

import tnviz
from tests.plot.reading import (
    assert_heatmaps,
    assert_pictures,
    assert_series,
    assert_texts,
    elements,
    heatmap_values,
    print_pictures,
    printed,
    screen_charts,
    screen_pictures,
    screen_text,
)
from tests.support import distance
from tnviz import plot
from tnviz._support.palette import SIGNED
from tnviz.plot.datasets import mosaic
from tnviz.plot.fusion import summed
from tnviz.plot.render.html import to_html
from tnviz.plot.spec.kinds import Picture, Scale


def pixels(values, **options):
    return screen_pictures(Picture(values, 50, "", **options), "")[0][..., :3]


def test_a_plain_picture_keeps_every_pixel(orl, shapes):
    for image in (orl.images[0], shapes.images[0]):
        assert (pixels(image) == np.rint(255 * image)).all()


def test_the_signed_scale_is_centred_on_zero_and_clips_at_its_limit():
    row, scale = np.array([-9.0, -2, 0, 2, 9]).reshape(1, 5, 1), Scale.signed(2)
    expected = [ImageColor.getrgb(SIGNED[stop]) for stop in (0, 0, 2, 4, 4)]
    assert np.abs(pixels(row, scale=scale)[0] - expected).max() <= 2
    assert pixels(row.repeat(3, axis=2), scale=scale)[0, :, 1].tolist() == [0, 0, 128, 255, 255]


def test_a_shared_scale_covers_all_the_arrays_and_is_never_zero():
    assert Scale.shared(np.full(9, 0.1), np.full(9, -0.5)) == Scale.signed(0.5)
    assert Scale.shared(np.zeros(4)) == Scale.signed(0.05)


def test_a_mosaic_fills_rows_first():
    images = np.linspace(0.2, 0.6, 3).reshape(3, 1, 1, 1)
    assert pixels(mosaic(images, columns=2))[::2, ::2, 0].tolist() == [[51, 102], [153, 0]]


def test_the_gallery_has_a_card_for_each_class_and_every_image_of_one(small):
    figure = plot.gallery(small)
    canvas = printed(figure)
    assert_pictures(figure, canvas, "", [mosaic(images, 5) for images in np.split(small.images, 3)])
    assert_texts(figure, canvas, *"abc", "8 images")
    figure = plot.gallery(small, "b")
    assert_pictures(figure, printed(figure), "b/", small.images[8:16])


def split_by(transformer, images):
    individual = transformer.as_samples(transformer.transform(images))
    return images - individual, individual


def test_parts_are_the_transformers_own(small, common):
    figure = plot.parts(common, small.images[5], name="a/5")
    canvas, (shared, own) = printed(figure), split_by(common, small.images[[5]])
    assert_pictures(figure, canvas, "Image a/5", small.images[[5]])
    assert_pictures(figure, canvas, "Its common part", shared)
    assert_pictures(figure, canvas, "Its individual part", own)
    bases = np.array([image.get_array() for image in print_pictures(canvas, "Basis")])
    weights = np.linalg.lstsq(bases.reshape(2, -1).T, shared.ravel())[0]
    error = f"error {distance(small.images[5], shared[0]):.3f}"
    assert_texts(figure, canvas, error, *(f"× {weight:z.2f}" for weight in weights))


def test_compared_and_animated_parts_are_each_transformers_own(small, common):
    both = [tnviz.CommonIndividual("ll1", terms=2, rank=1).fit(small.images), common]
    figure = plot.compare_parts(both, small.images[:3])
    shared, own = np.concatenate([split_by(model, small.images[:3]) for model in both], axis=1)
    canvas = printed(figure)
    assert_pictures(figure, canvas, "Common", shared)
    assert_pictures(figure, canvas, "Individual", own)
    still = plot.parts_by_rank(both, small.images, [0, 2]).side_by_side(2)
    assert_pictures(still, printed(still), "Its individual part", own[[2, 5]])


def test_similarity_has_the_cosines_before_and_after(small, common):
    figure = plot.similarity(common, small)
    canvas, same = printed(figure), np.equal.outer(small.labels, small.labels)
    for chart, images in enumerate([small.images, split_by(common, small.images)[1]]):
        rows = images.reshape(24, -1) / np.linalg.norm(images.reshape(24, -1), axis=1)[:, None]
        cosines = rows @ rows.T
        assert_heatmaps(figure, canvas, chart, cosines)
        in_plotly = heatmap_values(figure.to_plotly().to_dict()["data"][chart])
        np.testing.assert_allclose(in_plotly, cosines, atol=1e-5)
        assert_texts(figure, canvas, f"{cosines[~same].mean():.2f}".replace("-", "−"))


def test_the_sum_of_a_few_images_shows_their_networks_blocks_and_factors(small):
    shown, ranks = [3, 12], (3, 2, 1)
    whole = summed(small, shown, ranks)
    own, total = whole.summands, whole.total
    figure = plot.image_networks(small, shown, ranks)
    canvas = printed(figure)
    for at, network in zip(shown, own.networks(), strict=True):
        rebuilt = network.contract(total.physical)
        assert_pictures(figure, canvas, f"{small.image_names[at]} rebuilt", [rebuilt])
        assert_texts(figure, canvas, f"error {distance(small.images[at], rebuilt):.3f}")

    figure = plot.fused_core(small, shown, ranks, block=1)
    canvas = printed(figure)
    assert_pictures(figure, canvas, "The block's image", small.images[[12]])
    assert_texts(figure, canvas, "to A = 6", "to B = 4", "to C = 2", "comes from b/12")

    figure = plot.fused_factors(small, shown, ranks)
    canvas = printed(figure)
    for name in "AB":
        assert_pictures(figure, canvas, f"The columns of {name}", np.hsplit(total.core(name), 2))


def test_shared_bases_chart_what_was_kept_and_dropped(fusion):
    figure = plot.shared_bases(fusion)
    canvas = printed(figure)
    for mode, rank in enumerate((3, 2)):
        values = fusion.singular_values_[mode]
        assert_series(figure, canvas, mode, "kept", values[:rank])
        assert_series(figure, canvas, mode, "dropped", values[rank:])
        assert_series(figure, canvas, 2 + mode, "vector 2", fusion.bases_[mode][:, 1])


def test_features_show_the_core_and_what_it_rebuilds(small, fusion):
    figure, core = plot.features(fusion, small.images[4]), fusion.transform(small.images[[4]])
    canvas = printed(figure)
    assert_pictures(figure, canvas, "Slice", [core.reshape(3, 2)])
    assert_pictures(figure, canvas, "The image rebuilt", fusion.inverse_transform(core))
    assert_texts(figure, canvas, *(f"{entry:z.1f}".replace("-", "−") for entry in core.flat))


def test_a_long_thin_core_is_no_hairline(shapes):
    model = tnviz.SumOfNetworks((32, 1, 1)).fit(shapes.images[:40])
    figure = plot.features(model, shapes.images[0])
    (grid,) = (element for element in elements(to_html(figure)) if element.get("alt") == "Slice 1")
    assert (int(grid["width"]), int(grid["height"])) == (36, 150)
    box = print_pictures(printed(figure), "Slice 1")[0].axes.get_window_extent()
    assert box.width / box.height == pytest.approx(36 / 150)


@pytest.mark.parametrize("axes", [2, 3])
def test_the_scatter_has_the_features_principal_components(small, fusion, axes):
    pca = PCA(axes, svd_solver="full")
    points = pca.fit_transform(fusion.transform(small.images))
    figure = plot.scatter(fusion, small, axes=axes, marked=9)
    traces, names = screen_charts(figure)[0]["data"], "xyz"[:axes]
    lines = printed(figure).axes[-1].lines
    for drawn in (
        [[trace[name] for name in names] for trace in traces],
        [[trace[name] for name in names] for trace in figure.to_plotly().data],
        [line.get_data_3d() if axes == 3 else line.get_data() for line in lines],
    ):
        plotted = np.hstack(drawn).T
        plotted *= np.sign(plotted[0] * points[0])  # an axis may point either way
        np.testing.assert_allclose(plotted, points[[*range(24), 9]], atol=1e-4)
    assert [at for trace in traces for at in trace["meta"]["previews"]] == [*range(24), 9]
    assert f"{pca.explained_variance_ratio_[1]:.0%}" in str(screen_charts(figure)[0]["layout"])
    assert "|a|b|c|image b/9|" in screen_text(figure)


def test_the_views_of_a_class_stand_by_object(small):
    figure = plot.gallery(replace(small, groups=np.arange(24) // 4), "c")
    objects = [mosaic(views, 4) for views in np.split(small.images[16:], 2)]
    assert_pictures(figure, printed(figure), "Object", objects)

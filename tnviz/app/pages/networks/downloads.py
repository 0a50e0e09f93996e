"""The downloads of /networks."""

from tnviz.app.pages.networks.state import NetworkSumSettings
from tnviz.app.saving.downloads import Arrays, Downloads, Rows
from tnviz.experiments.summands import small_shape
from tnviz.networks.addition import NAMES, TOTAL
from tnviz.scripts.lines import Script, lines, listing


def of_sum(settings: NetworkSumSettings, tol: float, part: str, loading: str) -> Downloads:
    """List what the view saves. `part` is the code that draws the clicked core or bond."""
    z, smaller = settings.sum, settings.recompressed(tol)

    def arrays() -> Arrays:
        return z.arrays | smaller.named_arrays("recompressed")

    def rows() -> Rows:
        weights = dict(zip(NAMES, z.weights, strict=False))
        sums = {TOTAL: z.total, "recompressed": smaller}
        for name, network in (dict(zip(NAMES, z.summands, strict=False)) | sums).items():
            yield {
                "network": name,
                "weight": weights.get(name),
                "parameters": network.n_parameters,
                "distance": z.distance(network.contract(z.order)) if name in sums else None,
                **{f"size_{index}": size for index, size in network.sizes.items()},
            }

    def script() -> Script:
        copies = f" * {len(z.summands)}" * (len(settings.bonds) < len(z.summands))
        adding = (
            f"z = tnviz.NetworkSum(networks{copies}, weights={z.weights}, order={tuple(z.order)})"
        )
        figures = [f"tnviz.plot.image_sum(z, data, {settings.images})"] * bool(settings.dataset)
        shape = ", data.image_shape" if loading else ""
        figures += [
            "tnviz.plot.diagram(z)",
            part,
            "tnviz.plot.storage(z, smaller)",
            f"tnviz.plot.recompression(z, smaller{shape})",
        ]
        adding = lines(adding, f"smaller = z.total.recompress(tol={tol})")
        return Script([_summands_code(settings, loading), adding], figures)

    contents = "The cores of every summand and of the sum, and the sum as a tensor"
    used = {"einsum": str(settings.equation), "tolerance": tol, "seed": settings.seed}
    return Downloads(arrays, contents, rows, script, used)


def _summands_code(settings: NetworkSumSettings, loading: str) -> str:
    equation, count = settings.equation, len(settings.bonds)
    sizes = listing(str(dict(zip(equation.bonds, each, strict=True))) for each in settings.bonds)
    if settings.dataset:
        shape = count, *settings.sum.contracted.shape
        names, limits = list(equation.names), [fit.max_iter for fit in settings.fits]
        fitting = f"""
            images = data.images[{settings.images[:count]}].reshape{shape}
            networks = [
                tnviz.fit_network(image, "{equation}", sizes, names={names!r}, max_iter=max_iter)
                for image, sizes, max_iter in zip(images, bonds, {limits})
            ]
        """
        return lines(f"data = {loading}", f"bonds = {sizes}", fitting)
    drawing = f"""
        cores = {dict(zip(equation.names, equation.inputs, strict=False))}
        networks = []
        for number, sizes in enumerate(bonds):
            sizes |= {dict(zip(equation.output, small_shape(equation), strict=True))}
            draw = np.random.default_rng([{settings.seed}, number]).integers
            networks.append(tnviz.TensorNetwork({{
                name: (draw(1, 10, [sizes[index] for index in indices]), tuple(indices))
                for name, indices in cores.items()
            }}))
    """
    return lines(f"bonds = {sizes}", drawing)

"""Animations whose position is part of the link."""

from collections.abc import Sequence
from dataclasses import replace

from tnviz.app.runtime import url_state
from tnviz.app.settings.kinds import Setting
from tnviz.app.widgets.components import add_to_save, add_to_script, rendered, show_figure
from tnviz.plot.spec.kinds import Animation
from tnviz.scripts.calls import Call


def show_animation(
    key: str,
    call: Call[Animation],
    step: Setting,
    item: Setting | None = None,
    items: Sequence[int] = (),
) -> Animation:
    """Show an animation, and list it in Save and in the script.

    Args:
        step: holds the slider's position. It opens on the last step.
        item: holds the chosen one of `items`, if the animation offers several.
    """
    animation, _ = rendered(call)
    assert isinstance(animation, Animation)
    shown_step = animation.steps[step.picked(animation.steps, -1)]
    shown_item = 0
    frame = {step.name: shown_step}
    if item:
        shown_item = items[item.picked(items)]
        frame[item.name] = shown_item
    show_figure(key, "", call, frame=frame, on_frame=url_state.write)
    add_to_script(call)
    add_to_save("The step on show", replace(animation, step=shown_step, item=shown_item))
    add_to_save("Several steps", animation.side_by_side(shown_item))
    return animation

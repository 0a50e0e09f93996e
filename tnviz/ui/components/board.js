// Runs again whenever Python sends new data.
export default function ({ data, parentElement, setTriggerValue }) {
  const root =
    parentElement.querySelector(".board") ?? parentElement.appendChild(document.createElement("div"));
  root.className = "board";

  const mark = (value) => {
    for (const button of root.querySelectorAll("[data-pick]")) {
      button.setAttribute("aria-pressed", Number(button.dataset.pick) === value);
    }
  };
  const draw = () => {
    // Left alone when only the mark moves.
    if (root.markup !== data.markup) {
      const focused = root.querySelector("[data-pick]:focus")?.dataset.pick;
      root.innerHTML = root.markup = data.markup;
      root.querySelector(`[data-pick="${focused}"]`)?.focus({ preventScroll: true });
    }
    if (data.picked !== null) mark(data.picked);
  };
  const pick = (event) => {
    const button = event.target.closest("[data-pick]");
    if (!button) return;
    mark(Number(button.dataset.pick));
    setTriggerValue("pick", Number(button.dataset.pick));
  };

  // Live results must not replace a button between its press and its release, or no click comes.
  if (!root.isPressed) draw();
  root.onpointerdown = () => (root.isPressed = true);
  root.onpointerup = root.onpointerleave = root.onpointercancel = () => {
    if (!root.isPressed) return;
    root.isPressed = false;
    if (root.markup !== data.markup) setTimeout(draw);
  };
  root.onclick = pick;
  root.onkeydown = (event) => {
    if (event.target instanceof SVGElement && ["Enter", " "].includes(event.key)) {
      event.preventDefault();
      pick(event);
    }
  };
}

// Every frame is in the page already: a change only hides and shows, with no call to the server.
// The server hears of the position when the pointer or the focus leaves, before another control.
// `frame` has the step and then the item, each with its link parameter.
function animate(figure, { frame = [], onFrame }) {
  const root = figure.querySelector(".animation");
  const slider = root.querySelector("input");
  const playButton = root.querySelector(".play");
  const itemButtons = root.querySelector("[data-item]") ? [...root.querySelectorAll("[data-pick]")] : [];
  const steps = slider.dataset.steps.split(",");
  const position = () => Object.fromEntries(frame.map(([name], at) => [name, [root.step, root.item][at]]));

  const show = () => {
    for (const frame of root.querySelectorAll("[data-step], [data-item]")) {
      const { step = root.step, item = root.item } = frame.dataset;
      frame.toggleAttribute("hidden", step !== root.step || item !== root.item);
    }
    for (const button of itemButtons) {
      button.setAttribute("aria-pressed", button.dataset.pick === root.item);
    }
    slider.value = steps.indexOf(root.step);
    slider.setAttribute("aria-valuetext", root.step);
  };
  const move = (to) => {
    Object.assign(root, to, { hasMoved: true });
    show();
  };
  const remember = () => {
    if (!root.hasMoved || !root.isConnected || !onFrame) return;
    const address = new URL(location);
    for (const [name, value] of Object.entries(position())) address.searchParams.set(name, value);
    history.replaceState(history.state, "", address);
  };
  const report = () => {
    if (!root.hasMoved || !frame.length || !root.isConnected || !onFrame) return;
    remember();
    root.hasMoved = false;
    onFrame(position());
  };

  const pause = () => {
    root.timer = clearTimeout(root.timer);
    if (playButton) playButton.textContent = "▶ Play";
    remember();
    if (root.isLeft) report();
  };
  const play = (at) => {
    move({ step: steps[at] });
    remember();
    if (at < steps.length - 1 && root.isConnected) root.timer = setTimeout(play, 220, at + 1);
    else pause();
  };

  slider.oninput = () => {
    const step = steps[slider.value];
    root.isLeft = false;
    if (root.timer) pause();
    move({ step });
  };
  slider.onchange = () => (root.isLeft ? report() : remember());
  root.onclick = (event) => {
    const button = event.target.closest("[data-pick]");
    if (itemButtons.includes(button)) move({ item: button.dataset.pick });
    else if (event.target !== playButton) return;
    else if (root.timer) pause();
    else {
      playButton.textContent = "❚❚ Pause";
      play((steps.indexOf(root.step) + 1) % steps.length);
    }
    remember();
    if (root.isLeft) report(); // a finger leaves before its click
  };
  root.onpointerenter = root.onkeydown = () => {
    root.isLeft = false;
  };
  root.onpointerleave = () => {
    root.isLeft = true;
    report();
  };
  figure.listeners?.abort();
  const { signal } = (figure.listeners = new AbortController());
  // Using another control pauses it, or its later steps would overwrite that control's work.
  const turnAway = (event) => {
    const isWithin = event.type === "click" ? event.composedPath().includes(root) : root.contains(event.relatedTarget);
    if (!root.isConnected) figure.listeners.abort();
    if (isWithin || !root.isConnected) return;
    root.isLeft = true;
    pause();
  };
  root.addEventListener("focusout", turnAway, { signal });
  addEventListener("click", turnAway, { signal, capture: true }); // not every browser focuses buttons
  addEventListener("tnviz-address", remember, { signal }); // which a run has just overwritten

  const start = frame.length ? frame.map(([, value]) => String(value)) : root.dataset.start.split(",");
  if (!root.hasMoved && !root.timer) [root.step, root.item] = start;
  show();
}

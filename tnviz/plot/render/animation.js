// Runs an animation. Every frame is in the page already, so a change only hides and shows.
// The server hears of the position when the pointer or the focus leaves, before another control.
const MILLISECONDS_A_STEP = 220;

// `frame` lists the step and then the item, each as a link parameter with its value.
// The state is kept on the animation's element, since new options call this again.
function animate(figure, { frame = [], onFrame }) {
  const root = figure.querySelector(".animation");
  const slider = root.querySelector("input");
  const playButton = root.querySelector(".play");
  const hasItems = root.querySelector("[data-item]") !== null;
  const itemButtons = hasItems ? [...root.querySelectorAll("[data-pick]")] : [];
  const steps = slider.dataset.steps.split(",");

  function linkParameters() {
    const values = [root.step, root.item];
    return Object.fromEntries(frame.map(([name], index) => [name, values[index]]));
  }

  function showFrame() {
    for (const part of root.querySelectorAll("[data-step], [data-item]")) {
      const { step = root.step, item = root.item } = part.dataset;
      part.toggleAttribute("hidden", step !== root.step || item !== root.item);
    }
    for (const button of itemButtons) {
      button.setAttribute("aria-pressed", button.dataset.pick === root.item);
    }
    slider.value = steps.indexOf(root.step);
    slider.setAttribute("aria-valuetext", root.step);
  }

  function moveTo({ step = root.step, item = root.item }) {
    root.step = step;
    root.item = item;
    root.hasMoved = true;
    showFrame();
  }

  function isUnreported() {
    return root.hasMoved && root.isConnected && onFrame;
  }

  function writeAddress() {
    if (!isUnreported()) return;
    const address = new URL(location);
    for (const [name, value] of Object.entries(linkParameters())) {
      address.searchParams.set(name, value);
    }
    history.replaceState(history.state, "", address);
  }

  function report() {
    if (!isUnreported() || !frame.length) return;
    writeAddress();
    root.hasMoved = false;
    onFrame(linkParameters());
  }

  // A finger leaves before its click arrives, so this may have to report as well.
  function keepPosition() {
    writeAddress();
    if (root.isLeft) report();
  }

  function pause() {
    clearTimeout(root.timer);
    root.timer = null;
    if (playButton) playButton.textContent = "▶ Play";
    keepPosition();
  }

  function playFrom(index) {
    moveTo({ step: steps[index] });
    writeAddress();
    if (index < steps.length - 1 && root.isConnected) {
      root.timer = setTimeout(playFrom, MILLISECONDS_A_STEP, index + 1);
    } else {
      pause();
    }
  }

  function togglePlaying() {
    if (root.timer) {
      pause();
      return;
    }
    playButton.textContent = "❚❚ Pause";
    playFrom((steps.indexOf(root.step) + 1) % steps.length);
  }

  // Another control pauses it, or its later steps would overwrite that control's work.
  function pauseUnless(isWithin) {
    if (!root.isConnected) {
      figure.listeners.abort();
    } else if (!isWithin) {
      root.isLeft = true;
      pause();
    }
  }

  function markEntered() {
    root.isLeft = false;
  }

  slider.oninput = () => {
    const step = steps[slider.value];
    markEntered();
    if (root.timer) pause();
    moveTo({ step });
  };
  slider.onchange = keepPosition;
  root.onclick = (event) => {
    const button = event.target.closest("[data-pick]");
    if (itemButtons.includes(button)) {
      moveTo({ item: button.dataset.pick });
      keepPosition();
    } else if (event.target === playButton) {
      togglePlaying();
      keepPosition();
    }
  };
  root.onpointerenter = markEntered;
  root.onkeydown = markEntered;
  root.onpointerleave = () => {
    root.isLeft = true;
    report();
  };

  figure.listeners?.abort();
  figure.listeners = new AbortController();
  const { signal } = figure.listeners;
  const onFocusOut = (event) => pauseUnless(root.contains(event.relatedTarget));
  root.addEventListener("focusout", onFocusOut, { signal });
  // Not every browser gives the focus to a button that is clicked.
  const onAnyClick = (event) => pauseUnless(event.composedPath().includes(root));
  addEventListener("click", onAnyClick, { signal, capture: true });
  // A run of the page has just overwritten the address.
  addEventListener("tnviz-address", writeAddress, { signal });

  if (!root.hasMoved && !root.timer) {
    const linked = frame.map(([, value]) => String(value));
    [root.step, root.item] = frame.length ? linked : root.dataset.start.split(",");
  }
  showFrame();
}

const [PICKS, SERIES] = [":is(button, [tabindex])[data-pick]", "[data-series]"];
const MOST_TAB_STOPS = 8;

// Streamlit calls it whenever Python sends data: the options on one line, and then the markup.
function showInStreamlit({ data, parentElement, setTriggerValue, setStateValue }) {
  const update = () => {
    const [, options, markup] = new TextDecoder().decode(data).match(/^(.*?)\n(.*)/s);
    const root = parentElement.querySelector(".html-figure") ?? parentElement.appendChild(document.createElement("div"));
    root.className = "html-figure";
    const onPick = (value) => setTriggerValue("pick", value);
    const onFrame = (values) => setStateValue("frame", { values, time: Date.now() });
    showFigure(root, { ...JSON.parse(options), markup, onPick, onFrame });
  };
  // While this script loads, an outdated call can come after the latest. Streamlit ends that one
  // within a few microtasks. A timer would wait for them too, but also for React's next render.
  let isEnded = false;
  const afterMicrotasks = (count) => queueMicrotask(() => (count ? afterMicrotasks(count - 1) : isEnded || update()));
  afterMicrotasks(20);
  return () => (isEnded = true);
}

function revealHeading(button) {
  if (!button) return;
  const view = button.closest(".sheet-view");
  const [own, room] = [button, view].map((each) => each.getBoundingClientRect());
  if (own.bottom < room.top || own.top > room.bottom) view.scrollTop += own.top - room.top - room.height / 2;
  if (own.right < room.left || own.left > room.right) view.scrollLeft += own.left - room.left - room.width / 2;
}

// Without `markup` among the options, the root holds its figure already.
function showFigure(root, options) {
  const { markup = null, picked = null } = (root.options = options);
  root.hiddenSeries ??= new Set();
  if (options.previews) root.style.setProperty("--previews", `url(${new URL(options.previews, document.baseURI)})`);

  const mark = (value) => {
    for (const button of root.querySelectorAll("[data-pick]")) {
      button.setAttribute("aria-pressed", Number(button.dataset.pick) === value);
    }
  };
  // Many choices are one stop for Tab, and the arrow keys move among them.
  const choices = (selector = PICKS) => [...root.querySelectorAll(selector)].filter((each) => !each.closest("details:not([open])"));
  const placeTabStop = (selector) => {
    const all = choices(selector);
    if (all.length <= MOST_TAB_STOPS) return;
    const stop = all.find((each) => each.matches(":focus")) ?? all.find((each) => each.ariaPressed === "true") ?? all[0];
    for (const each of all) each.tabIndex = each === stop ? 0 : -1;
  };
  const moveFocus = (from, by) => {
    const selector = from.matches(SERIES) ? SERIES : PICKS;
    const all = choices(selector);
    all.at((all.indexOf(from) + by) % all.length).focus();
    placeTabStop(selector);
  };
  const draw = () => {
    // Left alone when only the mark moves.
    if (root.markup !== markup) {
      const focused = root.querySelector("[data-pick]:focus")?.dataset.pick;
      const plots = [...root.querySelectorAll(".plot")];
      root.markup = markup;
      const { scrollLeft = 0, scrollTop = 0 } = root.querySelector(".sheet-view") ?? {};
      if (markup !== null) root.innerHTML = markup;
      root.querySelector(".sheet-view")?.scrollTo(scrollLeft, scrollTop);
      showCharts(root, markup === null ? [] : plots);
      // The keyboard keeps its place, even if the button has gone.
      if (focused) {
        const heir = choices().find((each) => each.dataset.pick === focused) ?? Object.assign(root.firstElementChild, { tabIndex: -1 });
        heir.focus({ preventScroll: true });
      }
    }
    if (picked !== null) mark(picked);
    // A row or a column can be picked from outside the figure, while it is scrolled out of view.
    if (picked !== root.lastPicked) revealHeading(root.querySelector(".sheet-view [aria-pressed=true]"));
    root.lastPicked = picked;
    if (root.querySelector(".animation")) animate(root, options);
    [PICKS, SERIES].forEach(placeTabStop);
  };
  const pickPixel = (event, picture) => {
    const [rows, columns] = picture.dataset.pixels.split(",").map(Number);
    const box = picture.getBoundingClientRect();
    const along = (offset, length, count) => Math.max(0, Math.min(count - 1, Math.floor((offset / length) * count)));
    const row = along(event.clientY - box.top, box.height, rows);
    options.onPick?.(row * columns + along(event.clientX - box.left, box.width, columns));
  };
  const pick = (event) => {
    const series = event.target.closest("[data-series]");
    if (series) return toggleSeries(root, series.dataset.series, event.detail === 2);
    const picture = event.target.closest("[data-pixels]");
    if (picture) return pickPixel(event, picture);
    const cell = event.target.closest("[data-also-picks]");
    if (cell) return root.pick(Number(cell.dataset.alsoPicks));
    const button = event.target.closest("[data-pick]");
    if (!button || (event.type === "click" && root.hasTurned)) return;
    root.pick(Number(button.dataset.pick));
  };
  root.pick = (value) => {
    if (!options.onPick || root.querySelector(".animation [data-item]")) return;
    mark(value);
    options.onPick(value);
  };

  const turn = (right, down) => {
    root.yaw = (root.yaw ?? -32) + right;
    root.pitch = Math.max(-90, Math.min(90, (root.pitch ?? -22) - down));
    root.style.setProperty("--yaw", `${root.yaw}deg`);
    root.style.setProperty("--pitch", `${root.pitch}deg`);
  };

  // Live results must not replace a button between its press and its release, or no click comes.
  if (!root.isPressed) {
    // What is out of view lets the rest be painted first.
    clearTimeout(root.timer);
    if (root.isOutOfView) root.timer = setTimeout(draw, 150);
    else draw();
  }
  root.onpointerdown = (event) => {
    root.isPressed = true;
    root.hasTurned = false;
    root.grip = event.target.closest(".scene") && event;
  };
  root.onpointermove = (event) => {
    if (!root.isPressed || !root.grip) return;
    const [right, down] = [event.clientX - root.grip.clientX, event.clientY - root.grip.clientY];
    if (!root.hasTurned && Math.hypot(right, down) < 4) return; // a click with a shaky hand
    root.hasTurned = true;
    root.grip = event;
    root.setPointerCapture(event.pointerId);
    turn(0.6 * right, 0.6 * down);
  };
  root.onpointerup = root.onpointerleave = root.onpointercancel = () => {
    if (!root.isPressed) return;
    root.isPressed = false;
    if (root.markup !== markup) setTimeout(draw);
  };
  // In a lesson, whatever stands for the same entry lights up together.
  const point = (event) => {
    const among = ".lesson [data-pick]";
    const value = event.target.closest(among)?.dataset.pick;
    for (const each of root.querySelectorAll(among)) each.classList.toggle("pointed", each.dataset.pick === value);
    if (event.type !== "pointerover" && event.target.dataset.point) hoverTarget(event.target, event.type === "focusin");
  };
  root.onpointerover = point;
  if (!root.isWatched) {
    for (const type of ["focusin", "focusout"]) root.addEventListener(type, point);
    new IntersectionObserver((seen) => (root.isOutOfView = !seen.at(-1).isIntersecting)).observe(root);
  }
  root.isWatched = true;
  root.onclick = pick;
  root.onkeydown = (event) => {
    const step = { ArrowLeft: [-15, 0], ArrowRight: [15, 0], ArrowUp: [0, -15], ArrowDown: [0, 15] }[event.key];
    if (event.altKey || event.metaKey) return; // the browser's Back and Forward
    if (step && event.target.matches(`${PICKS}, ${SERIES}`)) moveFocus(event.target, Math.sign(step[0] + step[1]));
    else if (step && event.target.closest(".scene")) turn(...step);
    else if (event.target.matches("[role=button]") && ["Enter", " "].includes(event.key)) pick(event);
    else return;
    event.preventDefault();
  };
}

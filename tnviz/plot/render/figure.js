// Shows a figure in an element, and follows the pointer and the keyboard there.
// The state is kept on that element, `root`, which outlasts new markup.
const ARROW_KEYS = {
  ArrowLeft: { right: -1, down: 0 },
  ArrowRight: { right: 1, down: 0 },
  ArrowUp: { right: 0, down: -1 },
  ArrowDown: { right: 0, down: 1 },
};
const DEGREES_A_KEY = 15;
const DEGREES_A_PIXEL = 0.6;
const MIN_DRAG = 4; // pixels. Less is a click with a shaky hand.
const MILLISECONDS_OUT_OF_VIEW = 400; // that a figure waits, so that those in view come first

// The options, all of which may be left out:
//   markup: the figure's HTML. Without it, the root holds its figure already.
//   picked, onPick: the value of the button to mark, and what gets that of a click.
//   frame, onFrame: an animation's position, as in animation.js.
//   plotly, previews: the addresses of plotly and of a chart's thumbnails.
//   subject: a text whose change ends the charts' zoom.
function showFigure(root, options) {
  const isNew = !root.options;
  root.options = options;
  if (isNew) {
    root.hiddenSeries = new Set();
    listenToFigure(root);
  }
  if (options.previews) {
    root.style.setProperty("--previews", `url(${new URL(options.previews, document.baseURI)})`);
  }
  // Live results must not replace a button between its press and its release, or no click comes.
  if (root.isPressed) return;
  clearTimeout(root.timer);
  if (root.isOutOfView) root.timer = setTimeout(drawFigure, MILLISECONDS_OUT_OF_VIEW, root);
  else drawFigure(root);
}

function hasNewMarkup(root) {
  return root.markup !== (root.options.markup ?? null);
}

function drawFigure(root) {
  const { picked = null } = root.options;
  if (hasNewMarkup(root)) replaceMarkup(root);
  if (picked !== null) markPicked(root, picked);
  if (picked !== root.lastPicked) revealPickedHeading(root);
  root.lastPicked = picked;
  if (root.querySelector(".animation")) animate(root, root.options);
  placeTabStop(root, PICK_BUTTONS);
  placeTabStop(root, SERIES_BUTTONS);
}

// Puts the new markup in place, and keeps the plots, the focus and a sheet's scrolling.
function replaceMarkup(root) {
  root.markup = root.options.markup ?? null;
  if (root.markup === null) {
    showCharts(root, []);
    return;
  }
  const focusedValue = root.querySelector("[data-pick]:focus")?.dataset.pick;
  const plots = [...root.querySelectorAll(".plot")];
  const { scrollLeft = 0, scrollTop = 0 } = root.querySelector(".sheet-view") ?? {};
  root.innerHTML = root.markup;
  root.querySelector(".sheet-view")?.scrollTo(scrollLeft, scrollTop);
  showCharts(root, plots);
  if (focusedValue) restoreFocus(root, focusedValue);
}

// Scrolls a sheet to its picked row or column, which can be picked from outside the figure.
function revealPickedHeading(root) {
  const button = root.querySelector(".sheet-view [aria-pressed=true]");
  if (!button) return;
  const view = button.closest(".sheet-view");
  const heading = button.getBoundingClientRect();
  const room = view.getBoundingClientRect();
  if (heading.bottom < room.top || heading.top > room.bottom) {
    view.scrollTop += heading.top - room.top - room.height / 2;
  }
  if (heading.right < room.left || heading.left > room.right) {
    view.scrollLeft += heading.left - room.left - room.width / 2;
  }
}

function listenToFigure(root) {
  root.onpointerdown = (event) => {
    root.isPressed = true;
    root.hasTurned = false;
    root.lastDrag = event.target.closest(".scene") ? event : null;
  };
  root.onpointermove = (event) => dragCubes(root, event);
  const release = () => {
    if (!root.isPressed) return;
    root.isPressed = false;
    if (hasNewMarkup(root)) setTimeout(drawFigure, 0, root);
  };
  root.onpointerup = release;
  root.onpointerleave = release;
  root.onpointercancel = release;
  root.onpointerover = (event) => highlightAlike(root, event);
  root.onclick = (event) => pickTarget(root, event);
  root.onkeydown = (event) => handleFigureKey(root, event);
  for (const type of ["focusin", "focusout"]) {
    root.addEventListener(type, (event) => {
      highlightAlike(root, event);
      if (event.target.dataset.point) hoverPointOf(event.target, type === "focusin");
    });
  }
  const observer = new IntersectionObserver((entries) => {
    root.isOutOfView = !entries.at(-1).isIntersecting;
    root.classList.toggle("out-of-view", root.isOutOfView);
    if (!root.isOutOfView && !root.isPressed && hasNewMarkup(root)) drawFigure(root);
  });
  observer.observe(root);
}

function handleFigureKey(root, event) {
  if (event.altKey || event.metaKey) return; // the browser's Back and Forward
  const { target, key } = event;
  const arrow = ARROW_KEYS[key];
  if (arrow && target.matches(`${PICK_BUTTONS}, ${SERIES_BUTTONS}`)) {
    focusNeighbour(root, target, arrow.right + arrow.down);
  } else if (arrow && target.closest(".scene")) {
    turnCubes(root, DEGREES_A_KEY * arrow.right, DEGREES_A_KEY * arrow.down);
  } else if (target.matches("[role=button]") && (key === "Enter" || key === " ")) {
    pickTarget(root, event);
  } else {
    return;
  }
  event.preventDefault();
}

function dragCubes(root, event) {
  if (!root.isPressed || !root.lastDrag) return;
  const right = event.clientX - root.lastDrag.clientX;
  const down = event.clientY - root.lastDrag.clientY;
  if (!root.hasTurned && Math.hypot(right, down) < MIN_DRAG) return;
  root.hasTurned = true;
  root.lastDrag = event;
  root.setPointerCapture(event.pointerId);
  turnCubes(root, DEGREES_A_PIXEL * right, DEGREES_A_PIXEL * down);
}

// Turns the cubes by so many degrees. They start at the angles of the style sheet.
function turnCubes(root, right, down) {
  root.yaw = (root.yaw ?? -32) + right;
  root.pitch = Math.max(-90, Math.min(90, (root.pitch ?? -22) - down));
  root.style.setProperty("--yaw", `${root.yaw}deg`);
  root.style.setProperty("--pitch", `${root.pitch}deg`);
}

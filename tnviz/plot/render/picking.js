// Picks the parts of a figure, by a click or from the keyboard.
const PICK_BUTTONS = ":is(button, [tabindex])[data-pick]";
const SERIES_BUTTONS = "[data-series]";
const MAX_TAB_STOPS = 8;

// Handles a click on the figure, or Enter on one of its buttons.
function pickTarget(root, event) {
  const series = event.target.closest(SERIES_BUTTONS);
  const picture = event.target.closest("[data-pixels]");
  const cell = event.target.closest("[data-also-picks]");
  const button = event.target.closest("[data-pick]");
  const endsADrag = event.type === "click" && root.hasTurned;
  if (series) toggleSeries(root, series.dataset.series, event.detail === 2);
  else if (picture) root.options.onPick?.(pixelUnder(event, picture));
  else if (cell) pickValue(root, Number(cell.dataset.alsoPicks));
  else if (button && !endsADrag) pickValue(root, Number(button.dataset.pick));
}

// Marks a value at once, and reports it. An animation handles its own items.
function pickValue(root, value) {
  const { onPick } = root.options;
  if (!onPick || root.querySelector(".animation [data-item]")) return;
  markPicked(root, value);
  onPick(value);
}

function markPicked(root, value) {
  for (const button of root.querySelectorAll("[data-pick]")) {
    button.setAttribute("aria-pressed", Number(button.dataset.pick) === value);
  }
}

// Gives the number of the pixel under the pointer, counted row by row.
function pixelUnder(event, picture) {
  const [rows, columns] = picture.dataset.pixels.split(",").map(Number);
  const box = picture.getBoundingClientRect();
  const indexAt = (share, count) => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
  const row = indexAt((event.clientY - box.top) / box.height, rows);
  const column = indexAt((event.clientX - box.left) / box.width, columns);
  return row * columns + column;
}

// In a lesson, lights up whatever stands for the same entry as the event's target.
function highlightAlike(root, event) {
  const selector = ".lesson [data-pick]";
  const value = event.target.closest(selector)?.dataset.pick;
  for (const part of root.querySelectorAll(selector)) {
    part.classList.toggle("pointed", part.dataset.pick === value);
  }
}

function unfoldedButtons(root, selector) {
  const buttons = [...root.querySelectorAll(selector)];
  return buttons.filter((button) => !button.closest("details:not([open])"));
}

// Makes many buttons one stop for Tab. The arrow keys then move among them.
function placeTabStop(root, selector) {
  const buttons = unfoldedButtons(root, selector);
  if (buttons.length <= MAX_TAB_STOPS) return;
  const focused = buttons.find((button) => button.matches(":focus"));
  const pressed = buttons.find((button) => button.ariaPressed === "true");
  const stop = focused ?? pressed ?? buttons[0];
  for (const button of buttons) button.tabIndex = button === stop ? 0 : -1;
}

// Moves the focus from a button to the next of its kind, or with -1 to the one before.
function focusNeighbour(root, button, direction) {
  const selector = button.matches(SERIES_BUTTONS) ? SERIES_BUTTONS : PICK_BUTTONS;
  const buttons = unfoldedButtons(root, selector);
  const index = (buttons.indexOf(button) + direction) % buttons.length;
  buttons.at(index).tabIndex = 0; // which shows it, if it is one of a chart's many
  buttons.at(index).focus();
  placeTabStop(root, selector);
}

// Gives the focus to the button of that value, or to the figure if the button has gone.
function restoreFocus(root, value) {
  let target = unfoldedButtons(root, PICK_BUTTONS).find((button) => button.dataset.pick === value);
  if (!target) {
    target = root.firstElementChild;
    target.tabIndex = -1;
  }
  target.focus({ preventScroll: true });
}

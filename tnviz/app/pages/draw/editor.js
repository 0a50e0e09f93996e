// Turns gestures into edits, which the server makes and draws. A drag itself sends nothing.
// A part is a core, which has a `place`, or an index, which has `ends`. A point is [x, y].
const GRID = 10;
const MARGIN = 26;
const REACH = 28; // how far from a core a drag must go to draw a wire
const SLOP = 6; // how far any other click may slip
const MIN_SCALE = 0.5;
const MAX_SCALE = 1.25;
const ANGLE_STEP = 15; // degrees
const RESEND_AFTER = 400; // milliseconds
const ARROWS = { arrowleft: [-20, 0], arrowright: [20, 0], arrowup: [0, -20], arrowdown: [0, 20] };
const SHORTCUTS = { n: "core", l: "leg", b: "bond", delete: "delete", backspace: "delete" };
const HINTS = {
  draw:
    "Click the canvas to add a core. Drag between cores for a bond, or to empty space for an open leg. " +
    "Click a wire to set its size.",
  move: "Drag a core to move it.",
  bond: "Now click another core, the same core (for a trace), or a wire (to share its index).",
  fixed: "The picture sets this size.",
};

export default function ({ data, parentElement, setStateValue }) {
  return updateUnlessOutdated(() => {
    const root = parentElement.querySelector(".editor");
    root.editor ??= new Editor(root);
    root.editor.report = (edits) => setStateValue("edits", edits);
    root.editor.receive(JSON.parse(new TextDecoder().decode(data)));
  });
}

const isCore = (part) => Boolean(part?.place);
const isIndex = (part) => Boolean(part?.ends);
const plus = (point, offset) => [point[0] + offset[0], point[1] + offset[1]];
const minus = (point, origin) => [point[0] - origin[0], point[1] - origin[1]];
const distance = (point, other) => Math.hypot(...minus(point, other));
const snapped = (point, grid) => point.map((value) => grid * Math.round(value / grid));

// Gives the direction from an origin to a point, in degrees clockwise from the right.
function angleTo(point, origin) {
  const [right, down] = minus(point, origin);
  const degrees = (Math.atan2(down, right) * 180) / Math.PI;
  return ANGLE_STEP * Math.round(degrees / ANGLE_STEP);
}

// Gives the start of a view along one axis: the nearest to `start` that shows all of the content.
function nearestStart(start, viewLength, contentStart, contentLength) {
  const earliest = contentStart + contentLength + MARGIN - viewLength;
  return Math.min(Math.max(start, earliest), contentStart - MARGIN);
}

function contains(view, box) {
  const holdsAcross = box.x > view.x && box.x + box.width < view.x + view.width;
  const holdsDown = box.y > view.y && box.y + box.height < view.y + view.height;
  return holdsAcross && holdsDown;
}

// Moves each point of an SVG shape to where `moved` puts it.
function moveShape(shape, moved) {
  if (shape.points) {
    for (const point of shape.points) [point.x, point.y] = moved([point.x, point.y]);
    return;
  }
  // A text has a list of lengths, where a circle or a rectangle has one.
  const lengthOf = (attribute) => attribute.baseVal[0] ?? attribute.baseVal;
  const x = lengthOf(shape.cx ?? shape.x);
  const y = lengthOf(shape.cy ?? shape.y);
  [x.value, y.value] = moved([x.value, y.value]);
}

class Editor {
  pending = []; // the edits that the server has not made yet: [number, name, ...arguments]
  tool = "draw";

  constructor(root) {
    this.root = root;
    this.canvas = this.find(".canvas");
    this.svg = this.find("svg");
    this.sizeField = this.find("[type=number]");
    this.openBox = this.find("[type=checkbox]");
    root.onclick = ({ target }) => {
      if (target.dataset.do) this.act(target.dataset.do);
    };
    root.onkeydown = (event) => this.pressKey(event);
    this.sizeField.onchange = () => {
      if (this.sizeField.reportValidity()) this.send("size", this.selected, this.sizeField.valueAsNumber);
    };
    this.openBox.onchange = () => this.send("open", this.selected, this.openBox.checked);
    this.svg.onpointerdown = (event) => this.press(event);
    this.svg.onpointermove = (event) => this.drag(event);
    this.svg.onpointerup = (event) => this.release(event);
    this.svg.onpointercancel = () => this.cancelDrag();
    // A finger on a core or a wire draws. Anywhere else it scrolls.
    const holdStill = (event) => {
      if (this.grip?.part) event.preventDefault();
    };
    this.svg.addEventListener("touchstart", holdStill, { passive: false });
    new ResizeObserver(() => {
      if (this.data) this.frame();
    }).observe(root);
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  named(name) {
    return this.parts.find((part) => part.name === name);
  }

  partOf(element) {
    return this.parts[element?.closest("[data-pick]")?.dataset.pick];
  }

  isScrolling() {
    const { scrollWidth, clientWidth, scrollHeight, clientHeight } = this.canvas;
    return scrollWidth > clientWidth + 1 || scrollHeight > clientHeight + 1;
  }

  send(...edit) {
    this.lastNumber = Math.max(Date.now(), this.data.done + 1, (this.lastNumber ?? 0) + 1);
    this.pending.push([this.lastNumber, ...edit]);
    this.report([...this.pending]);
  }

  // Sends the pending edits again, since the run that took them may have been dropped.
  resend() {
    // Edit 0 is never made, but it makes the report a new one.
    if (this.pending.length) this.report([[0, Date.now()], ...this.pending]);
  }

  receive(data) {
    if (this.grip) {
      this.waitingData = data;
      return;
    }
    const hadPending = this.pending.length > 0;
    this.pending = this.pending.filter(([number]) => number > data.done);
    clearTimeout(this.resendTimer);
    this.resendTimer = setTimeout(() => this.resend(), RESEND_AFTER);
    // A core that was moved again must not jump back to its earlier place.
    if (this.pending.length && this.pending.every(([, name]) => name === "move")) return;

    const hasFocus = this.canvas.matches(":focus-within");
    const isNew = data.markup !== this.data?.markup || hadPending;
    this.data = data;
    if (isNew) this.redraw(hadPending);
    this.select(this.named(this.selected)?.name, hasFocus && isNew);
    for (const name of ["summary", "notice"]) {
      const element = this.find(`.${name}`);
      // A screen reader would read the same text out again.
      if (element.textContent !== data[name]) element.textContent = data[name];
    }
  }

  redraw(isAfterEdit) {
    const known = this.parts?.map((part) => part.name) ?? [];
    this.parts = [...this.data.cores, ...this.data.indices];
    const drawn = document.createElement("div");
    drawn.innerHTML = this.data.markup;
    this.find(".content").replaceChildren(...drawn.querySelectorAll(".drawing"));
    for (const element of this.svg.querySelectorAll("[data-pick]")) {
      const part = this.partOf(element);
      part.element = element;
      element.classList.toggle("core", isCore(part));
    }
    // What an edit has added is chosen, so that its size or its legs can be set at once.
    const added = this.parts.filter((part) => !known.includes(part.name));
    if (isAfterEdit && added.length === 1 && this.selectsNew) this.selected = added[0].name;
    this.frame(!isAfterEdit);
  }

  // Shows the whole drawing. An edit keeps the canvas's height, and moves the view as little as it can.
  frame(anew = false) {
    const canvasWidth = this.canvas.offsetWidth - 2; // within its border, and the same with a scroll bar
    const box = this.find(".content").getBBox();
    const old = !anew && this.view?.canvasWidth === canvasWidth ? this.view : null;
    if (!canvasWidth || (old && contains(old, box))) return;

    const across = box.width + 2 * MARGIN;
    const down = box.height + 2 * MARGIN;
    const usualHeight = Math.min(this.data.height, 0.8 * canvasWidth);
    const maxHeight = old?.canvasHeight ?? 1.4 * usualHeight;
    const filling = box.width ? Math.max(usualHeight / down, 1) : 1;
    const maxScale = old?.scale ?? Math.min(filling, MAX_SCALE);
    const scale = Math.max(Math.min(canvasWidth / across, maxHeight / down, maxScale), MIN_SCALE);
    const canvasHeight = old?.canvasHeight ?? Math.max(usualHeight, scale * down);
    const width = Math.max(canvasWidth / scale, across);
    const height = Math.max(canvasHeight / scale, down);
    const x = old ? nearestStart(old.x, width, box.x, box.width) : box.x + (box.width - width) / 2;
    const y = old ? nearestStart(old.y, height, box.y, box.height) : box.y + (box.height - height) / 2;

    this.view = { x, y, width, height, scale, canvasWidth, canvasHeight };
    this.svg.setAttribute("viewBox", [x, y, width, height].join(" "));
    this.svg.style.width = `${Math.floor(scale * width)}px`;
    this.svg.style.height = `${Math.floor(scale * height)}px`;
    this.canvas.style.height = `${Math.ceil(canvasHeight)}px`;
  }

  select(name, takesFocus = false) {
    const part = this.named(name);
    if (name !== this.selected || !part) this.isBonding = false;
    const isTyping = name === this.selected && this.sizeField.matches(":focus");
    this.selected = name;
    for (const other of this.parts) other.element.ariaPressed = other === part;
    this.showControlsOf(part, isTyping);
    this.showTools();
    const scrolling = this.isScrolling() ? "Scroll for the rest. " : "";
    this.find(".hint").textContent = scrolling + this.hintFor(part);
    if (takesFocus) {
      const element = part?.element ?? this.canvas;
      element.focus({ preventScroll: true, focusVisible: Boolean(this.usesKeys) });
    }
  }

  showControlsOf(part, isTyping) {
    const kind = isIndex(part) ? "index" : "core";
    for (const control of this.root.querySelectorAll("[data-for]")) {
      control.hidden = !part || !control.dataset.for.includes(kind);
    }
    const title = isIndex(part) ? "Index" : "Core";
    this.find(".chosen").textContent = part ? `${title} ${part.name}` : "";
    if (!isIndex(part)) return;
    this.sizeField.max = this.data.maxSize;
    this.sizeField.disabled = part.isFixed;
    if (!isTyping) this.sizeField.value = part.size;
    this.openBox.checked = part.isOpen;
  }

  showTools() {
    this.root.classList.toggle("moving", this.tool === "move");
    for (const tool of ["draw", "move"]) this.find(`[data-do=${tool}]`).ariaPressed = this.tool === tool;
    this.find("[data-do=bond]").ariaPressed = Boolean(this.isBonding);
    for (const action of ["undo", "redo"]) this.find(`[data-do=${action}]`).disabled = !this.data[action];
  }

  hintFor(part) {
    if (this.isBonding) return HINTS.bond;
    if (!part) return HINTS[this.tool];
    return part.isFixed ? HINTS.fixed : "";
  }

  act(action) {
    const part = this.named(this.selected);
    this.selectsNew = action === "core";
    if (action === "draw" || action === "move") {
      this.tool = action;
    } else if (action === "bond") {
      this.isBonding = isCore(part) && !this.isBonding;
    } else if (action === "leg") {
      if (isCore(part)) this.send("leg", part.name);
    } else if (action === "delete") {
      if (part) this.send("delete", part.name);
    } else {
      this.send(action);
    }
    if (action === "tidy") this.view = null;
    this.select(this.selected, action === "bond" || action === "delete");
  }

  choose(part) {
    if (this.isBonding && part) {
      this.selectsNew = true;
      this.send("join", this.selected, part.name);
    }
    this.isBonding = false;
    this.select(part?.name, true);
  }

  pressKey(event) {
    const part = this.partOf(event.target);
    const key = event.key.toLowerCase();
    this.usesKeys = true;
    if (event.target === this.sizeField) {
      if (key === "enter" || key === "escape") this.select(this.selected, true);
      return;
    }
    if (event.altKey) return;
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z" && key !== "y") return;
      this.act(key === "y" || event.shiftKey ? "redo" : "undo");
    } else if (part && (key === "enter" || key === " ")) {
      const setsSize = isIndex(part) && !this.isBonding;
      this.choose(part);
      if (setsSize) this.sizeField.select();
    } else if (isCore(part) && ARROWS[key]) {
      this.select(part.name);
      this.moveCore(part, plus(part.place, ARROWS[key]));
      this.send("move", part.name, ...part.place);
    } else if (SHORTCUTS[key]) {
      if (part && !this.isBonding) this.select(part.name);
      this.act(SHORTCUTS[key]);
    } else if (key === "escape") {
      this.cancelDrag();
      this.choose(null);
    } else {
      return;
    }
    event.preventDefault();
  }

  // Gives the pointer's place in the drawing.
  pointOf(event) {
    const onScreen = new DOMPoint(event.clientX, event.clientY);
    const { x, y } = onScreen.matrixTransform(this.svg.getScreenCTM().inverse());
    return [x, y];
  }

  // Gives the part under the pointer. A core is easier to hit than it looks, which a finger needs.
  partAt(event) {
    const point = this.pointOf(event);
    const core = this.parts.find((part) => isCore(part) && distance(part.place, point) < REACH - 4);
    return core ?? this.partOf(this.root.getRootNode().elementFromPoint(event.clientX, event.clientY));
  }

  press(event) {
    if (event.button || !event.isPrimary) return;
    this.usesKeys = false;
    this.sizeField.blur(); // which sends a size that was typed. A touch on a part would not.
    const part = this.partAt(event);
    const moves = isCore(part) && (this.tool === "move" || event.shiftKey);
    this.grip = { part, from: this.pointOf(event), moves };
    this.svg.setPointerCapture(event.pointerId);
  }

  drag(event) {
    const { grip } = this;
    if (!grip || !event.isPrimary) return;
    const point = this.pointOf(event);
    const drawsFromCore = isCore(grip.part) && !grip.moves;
    grip.isDrag ||= distance(point, grip.from) > (drawsFromCore ? REACH : SLOP);
    if (!grip.isDrag || !grip.part) return;
    if (grip.moves) {
      grip.start ??= grip.part.place;
      this.moveCore(grip.part, snapped(plus(grip.start, minus(point, grip.from)), GRID));
      return;
    }
    const target = this.partAt(event);
    const canJoin = isCore(target) || isCore(grip.part);
    for (const part of this.parts) part.element.classList.toggle("target", canJoin && part === target);
    this.find(".pull").setAttribute("d", `M${this.rootOfPull()}L${target?.place ?? point}`);
  }

  // Gives where the dragged wire begins: at its core, if it has just one.
  rootOfPull() {
    const { part, from } = this.grip;
    if (isCore(part)) return part.place;
    return part.ends.length === 1 ? this.named(part.ends[0]).place : from;
  }

  release(event) {
    if (!this.grip || !event.isPrimary) return;
    const { part, isDrag, moves } = this.grip;
    const point = this.pointOf(event);
    this.selectsNew = true;
    if (!isDrag) {
      this.click(part, point);
    } else if (part) {
      if (moves) this.send("move", part.name, ...part.place);
      else this.dropWire(part, this.partAt(event), point);
      this.select(part.name, true);
    }
    this.endDrag();
  }

  click(part, point) {
    const isBusy = this.isBonding || isIndex(this.named(this.selected));
    if (part || this.tool !== "draw" || isBusy) {
      this.choose(part);
      return;
    }
    this.send("core", ...snapped(point, 2 * GRID));
    this.select(undefined, true);
  }

  // Ends a drag from a part at a point, where there may be a target.
  dropWire(part, target, point) {
    if (isCore(part)) {
      const canJoin = target && !target.ends?.includes(part.name);
      if (canJoin) this.send("join", part.name, target.name);
      else this.send("leg", part.name, angleTo(point, part.place));
    } else if (isCore(target)) {
      this.send("join", target.name, part.name);
    } else if (new Set(part.ends).size === 1) {
      this.send("turn", part.name, angleTo(point, this.named(part.ends[0]).place));
    }
  }

  cancelDrag() {
    if (this.grip?.start) this.moveCore(this.grip.part, this.grip.start);
    this.endDrag();
  }

  endDrag() {
    this.grip = null;
    this.find(".pull").removeAttribute("d");
    for (const part of this.parts) part.element.classList.remove("target");
    const data = this.waitingData;
    this.waitingData = null;
    if (data) this.receive(data);
  }

  // Moves a core, and each point of its wires by how near it is to that end.
  moveCore(core, place) {
    const [right, down] = minus(place, core.place);
    const attached = this.parts.filter((part) => part === core || part.ends?.includes(core.name));
    for (const part of attached) {
      const otherEnds = (part.ends ?? []).filter((end) => end !== core.name);
      const moved = (point) => {
        const nearness = (end) => 1 / (distance(end.place, point) + 1e-6);
        const total = otherEnds.reduce((sum, end) => sum + nearness(this.named(end)), nearness(core));
        const share = nearness(core) / total;
        return plus(point, [share * right, share * down]);
      };
      for (const shape of part.element.querySelectorAll("polyline, circle, rect, text")) {
        moveShape(shape, moved);
      }
    }
    core.place = place;
  }
}

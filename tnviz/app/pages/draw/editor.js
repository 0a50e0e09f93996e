// Turns gestures into edits, which the server makes and draws. A drag itself sends nothing.
const [GRID, MARGIN, REACH, SMALLEST_SCALE] = [10, 26, 28, 0.5];
const HINTS = {
  draw: "Click the canvas for a core. Drag from a core to another for a bond, or away for an open leg. Click a wire to set its size.",
  move: "Drag a core to move it.",
  bond: "Now choose another core, the same one for a trace, or a wire to share its index.",
};

export default function ({ data, parentElement, setStateValue }) {
  // An outdated call can come after the latest, as in figure.js.
  let isEnded = false;
  const update = () => {
    const root = parentElement.querySelector(".editor");
    root.editor ??= new Editor(root);
    root.editor.report = (edits) => setStateValue("edits", edits);
    root.editor.receive(JSON.parse(new TextDecoder().decode(data)));
  };
  const afterMicrotasks = (count) => queueMicrotask(() => (count ? afterMicrotasks(count - 1) : isEnded || update()));
  afterMicrotasks(20);
  return () => (isEnded = true);
}

class Editor {
  pending = [];
  tool = "draw";

  constructor(root) {
    this.root = root;
    [this.canvas, this.svg, this.size, this.isOpen] = [".canvas", "svg", "[type=number]", "[type=checkbox]"].map((each) => this.find(each));
    root.onclick = ({ target }) => target.dataset.do && this.act(target.dataset.do);
    root.onkeydown = (event) => this.key(event);
    this.size.onchange = () => this.size.reportValidity() && this.send("size", this.selected, this.size.valueAsNumber);
    this.isOpen.onchange = () => this.send("open", this.selected, this.isOpen.checked);
    this.svg.onpointerdown = (event) => this.press(event);
    this.svg.onpointermove = (event) => this.drag(event);
    this.svg.onpointerup = (event) => this.release(event);
    this.svg.onpointercancel = () => this.endDrag(true);
    // A finger on a core or a wire draws. Anywhere else it scrolls.
    this.svg.addEventListener("touchstart", (event) => this.grip?.part && event.preventDefault(), { passive: false });
    new ResizeObserver(() => this.data && this.frame()).observe(root);
  }

  find = (selector) => this.root.querySelector(selector);
  named = (name) => this.parts.find((part) => part.name === name);
  isScrolling = () => this.canvas.scrollWidth > this.canvas.clientWidth + 1 || this.canvas.scrollHeight > this.canvas.clientHeight + 1;
  partOf = (element) => this.parts[element?.closest("[data-pick]")?.dataset.pick];

  send(...edit) {
    this.last = Math.max(Date.now(), this.data.done + 1, (this.last ?? 0) + 1);
    this.pending.push([this.last, ...edit]);
    this.report([...this.pending]);
  }

  receive(data) {
    if (this.grip) return (this.waiting = data);
    const known = this.parts?.map((part) => part.name);
    const hadPending = this.pending.length > 0;
    this.pending = this.pending.filter(([number]) => number > data.done);
    // A run that took them may have been dropped. Edit 0 is never made, but makes the report new.
    clearTimeout(this.retry);
    this.retry = setTimeout(() => this.pending.length && this.report([[0, Date.now()], ...this.pending]), 400);
    // A core that was moved again must not jump back to its earlier place.
    if (this.pending.length && this.pending.every(([, name]) => name === "move")) return;
    const hasFocus = this.canvas.matches(":focus-within");
    const isNew = data.markup !== this.data?.markup || hadPending;
    this.data = data;
    if (isNew) {
      this.parts = [...data.cores, ...data.indices];
      const drawn = Object.assign(document.createElement("div"), { innerHTML: data.markup });
      this.find(".content").replaceChildren(...drawn.querySelectorAll(".drawing"));
      for (const element of this.svg.querySelectorAll("[data-pick]")) {
        const part = Object.assign(this.partOf(element), { element });
        element.classList.toggle("core", !part.ends);
      }
      // What an edit has added is chosen, so that its size or its legs can be set at once.
      const added = this.parts.filter((part) => !known?.includes(part.name));
      if (hadPending && added.length === 1 && this.selectsNew) this.selected = added[0].name;
      this.frame(!hadPending);
    }
    this.select(this.named(this.selected)?.name, hasFocus && isNew);
    for (const name of ["summary", "notice"]) {
      if (this.find(`.${name}`).textContent !== data[name]) this.find(`.${name}`).textContent = data[name]; // or it is read out again
    }
  }

  // Shows the whole drawing. An edit keeps the canvas's height, and moves the view only as far as it must.
  frame(anew = false) {
    const room = this.canvas.offsetWidth - 2; // within its border, and the same with a scroll bar
    const { x, y, width, height } = this.find(".content").getBBox();
    const [across, down] = [width + 2 * MARGIN, height + 2 * MARGIN];
    const old = !anew && this.view?.room === room ? this.view : null;
    const fits = old && x > old.x && y > old.y && x + width < old.x + old.width && y + height < old.y + old.height;
    if (!room || fits) return;
    const usual = Math.min(this.data.height, 0.8 * room);
    const highest = old?.tall ?? 1.4 * usual;
    const largest = old?.scale ?? Math.min(width ? Math.max(usual / down, 1) : 1, 1.25);
    const scale = Math.max(Math.min(room / across, highest / down, largest), SMALLEST_SCALE);
    const tall = old?.tall ?? Math.max(usual, scale * down);
    const view = { width: Math.max(room / scale, across), height: Math.max(tall / scale, down), room, scale, tall };
    const nearest = (now, start, length, span) => Math.min(Math.max(now, start + length + MARGIN - span), start - MARGIN);
    view.x = old ? nearest(old.x, x, width, view.width) : x + (width - view.width) / 2;
    view.y = old ? nearest(old.y, y, height, view.height) : y + (height - view.height) / 2;
    this.view = view;
    this.svg.setAttribute("viewBox", [view.x, view.y, view.width, view.height].join(" "));
    Object.assign(this.svg.style, { width: `${Math.floor(scale * view.width)}px`, height: `${Math.floor(scale * view.height)}px` });
    this.canvas.style.height = `${Math.ceil(tall)}px`;
  }

  select(name, takesFocus = false) {
    const part = this.named(name);
    if (name !== this.selected || !part) this.isBonding = false;
    const isTyping = name === this.selected && this.size.matches(":focus");
    this.selected = name;
    for (const each of this.parts) each.element.ariaPressed = each === part;
    const kind = part && (part.ends ? "index" : "core");
    for (const control of this.root.querySelectorAll("[data-for]")) control.hidden = !control.dataset.for.includes(kind);
    this.find(".chosen").textContent = part ? `${part.ends ? "Index" : "Core"} ${name}` : "";
    if (part?.ends) {
      Object.assign(this.size, { max: this.data.maxSize, disabled: part.isFixed }, isTyping ? {} : { value: part.size });
      this.isOpen.checked = part.isOpen;
    }
    const hint = this.isBonding ? HINTS.bond : part?.isFixed ? "The picture sets this size." : part ? "" : HINTS[this.tool];
    this.find(".hint").textContent = (this.isScrolling() ? "Scroll for the rest. " : "") + hint;
    this.root.classList.toggle("moving", this.tool === "move");
    for (const tool of ["draw", "move"]) this.find(`[data-do=${tool}]`).ariaPressed = this.tool === tool;
    this.find("[data-do=bond]").ariaPressed = Boolean(this.isBonding);
    for (const way of ["undo", "redo"]) this.find(`[data-do=${way}]`).disabled = !this.data[way];
    if (takesFocus) (part?.element ?? this.canvas).focus({ preventScroll: true, focusVisible: Boolean(this.usesKeys) });
  }

  act(action) {
    const part = this.named(this.selected);
    const isCore = part && !part.ends;
    this.selectsNew = action === "core";
    if (action === "draw" || action === "move") this.tool = action;
    else if (action === "bond") this.isBonding = isCore && !this.isBonding;
    else if (action === "leg") isCore && this.send("leg", part.name);
    else if (action === "delete") part && this.send("delete", part.name);
    else this.send(action);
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

  key(event) {
    const [part, key] = [this.partOf(event.target), event.key.toLowerCase()];
    const step = { arrowleft: [-20, 0], arrowright: [20, 0], arrowup: [0, -20], arrowdown: [0, 20] }[key];
    const action = { n: "core", l: "leg", b: "bond", delete: "delete", backspace: "delete" }[key];
    this.usesKeys = true;
    if (event.target === this.size) {
      if (key === "enter" || key === "escape") this.select(this.selected, true);
      return;
    }
    if (event.altKey) return;
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z" && key !== "y") return;
      this.act(key === "y" || event.shiftKey ? "redo" : "undo");
    } else if (part && (key === "enter" || key === " ")) {
      const setsSize = part.ends && !this.isBonding;
      this.choose(part);
      if (setsSize) this.size.select();
    } else if (part && !part.ends && step) {
      this.select(part.name);
      part.at = this.shift(part, step);
      this.send("move", part.name, ...part.at);
    } else if (action) {
      if (part && !this.isBonding) this.select(part.name);
      this.act(action);
    } else if (key === "escape") this.endDrag(true), this.choose(null);
    else return;
    event.preventDefault();
  }

  place(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return [x, y];
  }

  // A core is easier to hit than it looks, which a finger needs.
  partAt(event) {
    const [x, y] = this.place(event);
    const core = this.parts.find(({ at }) => at && Math.hypot(at[0] - x, at[1] - y) < REACH - 4);
    return core ?? this.partOf(this.root.getRootNode().elementFromPoint(event.clientX, event.clientY));
  }

  press(event) {
    if (event.button || !event.isPrimary) return;
    this.usesKeys = false;
    this.size.blur(); // which sends a size that was typed. A touch on a part would not.
    const part = this.partAt(event);
    this.grip = { part, from: this.place(event), moves: part?.at && (this.tool === "move" || event.shiftKey) };
    this.svg.setPointerCapture(event.pointerId);
  }

  drag(event) {
    const { grip } = this;
    if (!grip || !event.isPrimary) return;
    const [x, y] = this.place(event);
    const by = [x - grip.from[0], y - grip.from[1]];
    grip.hasLeft ||= Math.hypot(...by) > (grip.moves || !grip.part?.at ? 6 : REACH);
    if (!grip.hasLeft || !grip.part) return;
    if (grip.moves) {
      grip.start ??= grip.part.at;
      const to = grip.start.map((each, n) => GRID * Math.round((each + by[n]) / GRID));
      grip.part.at = this.shift(grip.part, to.map((each, n) => each - grip.part.at[n]));
      return;
    }
    const target = this.partAt(event);
    for (const each of this.parts) each.element.classList.toggle("target", each === target && Boolean(each.at || grip.part.at));
    const from = grip.part.at ?? (grip.part.ends.length === 1 ? this.named(grip.part.ends[0]).at : grip.from);
    this.find(".pull").setAttribute("d", `M${from}L${target?.at ?? [x, y]}`);
  }

  release(event) {
    if (!this.grip || !event.isPrimary) return;
    const [{ part, hasLeft, moves }, target, [x, y]] = [this.grip, this.partAt(event), this.place(event)];
    const angleFrom = (at) => 15 * Math.round((Math.atan2(y - at[1], x - at[0]) * 12) / Math.PI);
    this.selectsNew = true;
    if (!hasLeft && !part && this.tool === "draw" && !this.isBonding && !this.named(this.selected)?.ends) {
      this.send("core", ...[x, y].map((each) => 2 * GRID * Math.round(each / (2 * GRID))));
      this.select(undefined, true);
    } else if (!hasLeft) this.choose(part);
    else if (moves) this.send("move", part.name, ...part.at);
    else if (part?.at && target && !target.ends?.includes(part.name)) this.send("join", part.name, target.name);
    else if (part?.at) this.send("leg", part.name, angleFrom(part.at));
    else if (part && target?.at) this.send("join", target.name, part.name);
    else if (part?.ends.every((end) => end === part.ends[0])) this.send("turn", part.name, angleFrom(this.named(part.ends[0]).at));
    if (hasLeft && part) this.select(part.name, true);
    this.endDrag();
  }

  endDrag(isCancelled = false) {
    const { part, start } = this.grip ?? {};
    if (isCancelled && start) part.at = this.shift(part, start.map((each, n) => each - part.at[n]));
    this.grip = null;
    this.find(".pull").removeAttribute("d");
    for (const each of this.parts) each.element.classList.remove("target");
    const { waiting } = this;
    this.waiting = null;
    if (waiting) this.receive(waiting);
  }

  // Moves a core, and each point of its wires by how near it is to that end. Gives its new place.
  shift(core, [right, down]) {
    for (const part of this.parts.filter((each) => each === core || each.ends?.includes(core.name))) {
      const others = (part.ends ?? []).filter((end) => end !== core.name).map((end) => this.named(end).at);
      const share = (x, y) => {
        const [own, ...rest] = [core.at, ...others].map((at) => 1 / (Math.hypot(at[0] - x, at[1] - y) + 1e-6));
        return own / rest.reduce((sum, each) => sum + each, own);
      };
      for (const shape of part.element.querySelectorAll("polyline, circle, rect, text")) {
        const lengths = [shape.cx ?? shape.x, shape.cy ?? shape.y].map((each) => each?.baseVal[0] ?? each?.baseVal);
        for (const point of shape.points ?? [{ x: lengths[0].value, y: lengths[1].value }]) {
          const moved = share(point.x, point.y);
          [point.x, point.y] = [point.x + moved * right, point.y + moved * down];
          if (!shape.points) [lengths[0].value, lengths[1].value] = [point.x, point.y];
        }
      }
    }
    return [core.at[0] + right, core.at[1] + down];
  }
}

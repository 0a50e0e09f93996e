// Asks the questions and keeps the answers, in the app and in the exported course alike.
// They stay in this browser. Each homework has a record of its own, apart from the free course's.
const [RECORD, FORMAT, FIRST, END] = ["tnviz course", 1, "tensors", "end"];
const KINDS = { predict: "Predict", compute: "Work it out", idea: "The idea" };
const unsaved = (window.tnvizUnsaved ??= {}); // where the browser refuses to store

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), typeof properties === "string" ? { className: properties } : properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

// As people write one: 1,998 or −0,5 or 1/2 or 100%. NaN if it is not one.
function typedNumber(text) {
  const plain = text.replace(/[\s%]|(?<!\b0),(?=\d{3}(?!\d))/g, "").replace("−", "-").replace(",", ".");
  const [, above, below = 1] = plain.match(/^([^/]+)(?:\/([^/]+))?$/) ?? [];
  return Number.isFinite(above / below) ? above / below : NaN;
}

// A prediction earns its point by being made. Otherwise a first try earns 1, and a later one half.
function points(kind, { tries = 0, isRight, isShown } = {}) {
  if (kind === "predict") return Math.min(tries, 1);
  return !isRight || isShown ? 0 : tries === 1 ? 1 : 0.5;
}

// `data` has the `part` to draw, the `lessons`, the `current` one, the `homework` from the link and
// the `address` of a lesson, with {} for its name. In the app, `go` opens one without a reload.
class Progress {
  constructor(root, data, go) {
    Object.assign(this, data, { root, go, every: data.lessons ?? [] });
    const set = this.every.filter(({ name }) => data.homework?.split(",").includes(name));
    this.unknown = data.lessons ? (data.homework ?? "").split(",").filter((name) => name && !set.some((each) => each.name === name)) : [];
    this.homework = data.lessons ? set.map(({ name }) => name).join(",") : data.homework;
    this.lessons = set.length ? set : this.every;
    this.key = RECORD + (this.homework ? `/${this.homework}` : "");
    root.listeners?.abort();
    const { signal } = (root.listeners = new AbortController());
    for (const type of ["storage", "tnviz-progress"]) addEventListener(type, () => (root.isConnected ? this.update() : root.listeners.abort()), { signal });
    this.updates = [];
    root.className = "course";
    root.replaceChildren(this[data.part]() || "");
    this.update();
  }

  get record() {
    let found = unsaved[this.key];
    try {
      found ??= JSON.parse(localStorage.getItem(this.key));
    } catch {}
    return found?.format === FORMAT && found.answers ? found : { format: FORMAT, answers: {} };
  }

  save(changes) {
    const record = changes && { ...this.record, ...changes };
    try {
      record ? localStorage.setItem(this.key, JSON.stringify(record)) : localStorage.removeItem(this.key);
    } catch {
      unsaved[this.key] = record;
    }
    dispatchEvent(new Event("tnviz-progress"));
  }

  update = () => this.updates.forEach((each) => each());
  answer = (name, kind) => this.record.answers[`${name}.${kind}`] ?? {};
  count = (name) => Object.keys(KINDS).filter((kind) => this.answer(name, kind).isDone).length;
  isFinished = ({ name }) => this.count(name) === Object.keys(KINDS).length;
  score = (lessons) => lessons.flatMap(({ name }) => Object.keys(KINDS).map((kind) => points(kind, this.answer(name, kind)))).reduce((a, b) => a + b, 0);

  // An element whose children follow the record. The focus stays on the one at its place.
  live(tag, properties, children) {
    const element = make(tag, properties);
    this.updates.push(() => {
      const fresh = make("div", "", children());
      if (fresh.innerHTML === element.innerHTML) return;
      const controls = () => [...element.querySelectorAll("a, button")];
      const at = controls().findIndex((each) => each.matches(":focus"));
      element.replaceChildren(...fresh.childNodes);
      if (at >= 0) (controls()[at] ?? Object.assign(element.parentElement, { tabIndex: -1 })).focus({ preventScroll: true });
    });
    return element;
  }

  href(name, homework = this.homework) {
    return this.address.replace("{}", name) + (homework ? `${this.address.includes("?") ? "&" : "?"}homework=${homework}` : "");
  }

  link(name, className, ...children) {
    const onclick = (event) => {
      if (!this.go || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.go(name);
    };
    return make("a", { href: this.href(name), className, onclick }, ...children);
  }

  neighbour(step) {
    const at = this.current === END ? this.lessons.length : this.lessons.findIndex(({ name }) => name === this.current);
    return [...this.lessons, { name: END, title: "Your results" }][at + step];
  }

  // The parts

  bar() {
    const place = this.lessons.find(({ name }) => name === this.current);
    if (place) this.save({ last: place.name, contents: this.lessons });
    const [before, after] = [this.neighbour(-1), this.neighbour(1)];
    const chip = (lesson) => {
      const [isCurrent, isFinished] = [lesson.name === this.current, this.isFinished(lesson)];
      const link = this.link(lesson.name, `button ${isFinished ? "finished" : ""}`, `${parseInt(lesson.title)}${isCurrent ? ` ${lesson.short}` : ""}`);
      return Object.assign(link, { title: lesson.title, ariaLabel: lesson.title + (isFinished ? ", finished" : ""), ariaCurrent: isCurrent ? "page" : null });
    };
    return this.live("nav", { className: "line", ariaLabel: "Lessons" }, () => [
      this.homework && make("b", "", "Homework\u2002"),
      ...this.lessons.map(chip),
      Object.assign(this.link(END, "button", this.homework ? "Hand in" : "Contents"), { ariaCurrent: this.current === END ? "page" : null }),
      make("span", "line onward", before && this.link(before.name, "button", "‹ Previous"), after && this.link(after.name, "button primary", "Next ›")),
      this.unknown.length && make("p", "warning", `The link's homework names no lesson “${this.unknown.join("”, “").slice(0, 80)}”. Ask for the right link.`),
    ]);
  }

  predict() {
    return this.question("predict");
  }

  check() {
    const after = this.neighbour(1);
    const pair = make("div", "pair", this.question("compute"), this.question("idea"));
    return make("div", "list", pair, make("div", "line", after && this.link(after.name, "button onward", `Go on: ${after.title} ›`)));
  }

  resume() {
    const { last, contents = [] } = this.record;
    const from = Math.max(contents.findIndex(({ name }) => name === last), 0);
    const next = [...contents.slice(from), ...contents].find((each) => !this.isFinished(each));
    const own = !last ? [this.link(this.lessons[0]?.name ?? FIRST, "button primary", `Start the ${this.homework ? "homework" : "course"} ›`)] : [
      this.link(next?.name ?? END, "button primary", next ? `Go on with lesson ${next.title} ›` : "See your results ›"),
      make("span", "soft", `${contents.filter(this.isFinished).length} of ${contents.length} lessons finished`),
    ];
    let others = [];
    try {
      const begun = Object.keys(localStorage).filter((key) => key.startsWith(`${RECORD}/`) && key !== this.key);
      others = begun.map((key) => [key.slice(RECORD.length + 1), JSON.parse(localStorage.getItem(key))]).filter(([, record]) => record.last);
    } catch {}
    const homework = ([names, { last, contents }]) =>
      make("a", { className: "button", href: this.href(last, names) }, `Go on with your homework on ${contents.length > 1 ? "lessons" : "lesson"} ${contents.map(({ title }) => parseInt(title)).join(", ")} ›`);
    return make("div", "line", own, others.map(homework));
  }

  contents() {
    const item = (lesson) => {
      const [count, isFinished] = [this.count(lesson.name), this.isFinished(lesson)];
      const state = isFinished ? `✓ ${this.score([lesson])} of 3 points` : count ? `${count} of 3 done` : "";
      return make("li", "", this.link(lesson.name, `button ${isFinished ? "finished" : ""}`, lesson.title, make("span", "soft", state)));
    };
    return this.live("ol", "", () => this.lessons.map(item));
  }

  ending() {
    const total = this.live("p", "", () => {
      const [done, count] = [this.lessons.filter(this.isFinished).length, this.lessons.length];
      const lead = done === count ? `You have finished the ${this.homework ? "homework" : "course"}` : `You have finished ${done} of ${count} lessons`;
      return [make("b", "", `${lead}, with ${this.score(this.lessons)} of ${3 * count} points. `), "A prediction earns 1. Any other question earns 1 at the first try, and ½ at a later one."];
    });
    const name = make("input", { type: "text", maxLength: 80, required: Boolean(this.homework), oninput: () => this.save({ student: name.value }) });
    this.updates.push(() => name.matches(":focus") || (name.value = this.record.student ?? ""));
    const clear = () => confirm(this.homework ? "Clear your answers to this homework?" : "Clear your answers and your progress? Any homework is kept apart, and stays.") && this.save(null);
    const handing = make("div", "line", make("label", "", "Your name", name),
      make("button", { className: this.homework ? "primary" : "", onclick: () => name.reportValidity() && this.download() }, "Download my answers (CSV)"),
      make("button", { className: "quiet", onclick: clear }, this.homework ? "Clear this homework" : "Clear my progress"),
      this.homework && make("a", { className: "button quiet", href: this.href(END, "") }, "Leave the homework"));
    const privacy = "Your answers stay in this browser, and nothing is sent anywhere. The file is not proof against cheating: it can be edited, and the page holds the answers.";
    const onward = this.pages.map(([title, text, href]) => make("div", "box list", make("a", { href }, make("b", "", `${title} ›`)), make("p", "", text)));
    return make("div", "list wide", make("div", "list", total, this.contents()), make("div", "list", handing, make("p", "soft", privacy)),
      make("div", "list", make("h2", "", "Where to go from here"), make("div", "pair", onward)), !this.homework && this.setHomework());
  }

  setHomework() {
    const address = make("input", { type: "text", className: "address", readOnly: true, ariaLabel: "The homework's link", placeholder: "Tick some lessons", onfocus: () => address.select() });
    const onchange = () => {
      const names = this.every.filter((_, at) => boxes[at].checked).map(({ name }) => name);
      address.value = names.length ? new URL(this.href(names[0], names.join(",")), document.baseURI) : "";
    };
    const boxes = this.every.map(() => make("input", { type: "checkbox", onchange }));
    const labels = this.every.map((lesson, at) => make("label", "", boxes[at], `${at + 1} ${lesson.short}`));
    const how = "The link offers only these lessons, and hides “Show the answer”. Students hand in a CSV with their answers, tries and score.";
    return make("details", "box", make("summary", "", "For lecturers: set homework"), make("div", "list", make("div", "line", labels), make("div", "line", address), make("p", "soft", how)));
  }

  download() {
    const rows = this.lessons.flatMap(({ name }) => Object.keys(KINDS).map((kind) => {
      const own = this.answer(name, kind);
      return [name, kind, own.given?.at(-1) ?? "", own.tries ?? 0, own.isRight ? "yes" : "no", own.isShown ? "yes" : "no", points(kind, own), 1];
    }));
    rows.push(["all", "total", "", "", "", "", this.score(this.lessons), rows.length]);
    const header = ["student", "lesson", "question", "answer", "tries", "right", "answer_shown", "points", "out_of", "format"];
    // An apostrophe keeps a spreadsheet from running a text, or from taking 1/2 for a date.
    const cell = (value) => (typeof value === "string" ? `"${value.replace(/^(?!-?[\d.]+$)(?=[=+\-@\t\r]|\d+\/)/, "'").replaceAll('"', '""')}"` : value);
    const lines = [header, ...rows.map((row) => [this.record.student ?? "", ...row, FORMAT])].map((row) => row.map(cell).join(","));
    const href = URL.createObjectURL(new Blob([`\ufeff${lines.join("\r\n")}\r\n`], { type: "text/csv" }));
    make("a", { href, download: `${["tnviz-answers", ...(this.record.student?.match(/[\p{L}\p{N}]+/gu) ?? [])].join("-")}.csv` }).click();
  }

  question(kind) {
    const { prompt, options, answer, tolerance, shown, hint, explanation } = this.questions[kind];
    const own = () => this.answer(this.current, kind);
    const note = (changes) => this.save({ answers: { ...this.record.answers, [`${this.current}.${kind}`]: { ...own(), ...changes } } });
    const reply = (text, isRight) => {
      const { given = [], isDone } = own();
      const all = [...given.filter((each) => each !== text), text]; // the same answer again is no new try
      if (!isDone && !(kind === "predict" && given.length)) note({ given: all, tries: all.length, isRight, isDone: isRight && kind !== "predict" });
    };
    const say = (className, lead, text) => make("p", className, make("b", "", `${lead} `), text);
    const button = (text, onclick, className = "quiet") => make("button", { type: "button", className, onclick }, text);
    const giveUp = () => !own().isDone && !this.homework && button("Show the answer", () => note({ isShown: true, isDone: true }));
    const box = make("form", { ariaLabel: KINDS[kind] }, make("p", "", make("b", "", `${KINDS[kind]}. `), prompt));
    this.updates.push(() => (box.className = `box list ${own().isDone ? "finished" : ""}`));
    const said = (children) => this.live("div", { className: "said list", ariaLive: "polite" }, children);

    if (options) {
      // A prediction is judged only when the student asks, after they have tried it.
      const isJudged = () => kind !== "predict" || own().isDone;
      const why = (text) => new Map(options).get(text) ?? "";
      const option = ([text]) => {
        const isGiven = Boolean(own().given?.includes(text));
        const verdict = !isJudged() ? "" : text === answer ? (own().isDone ? "right" : "") : isGiven ? "wrong" : "";
        return Object.assign(button(text, () => reply(text, text === answer), verdict), { ariaPressed: isGiven && !verdict });
      };
      box.append(this.live("div", "options list", () => [...options.map(option), kind === "idea" && giveUp()]), said(() => {
        const { given = [], isRight, isDone } = own();
        if (!isJudged()) return given.length && [say("plain", "Noted.", "Now try it on the figure."), button("I have tried it: was I right?", () => note({ isDone: true }), "")];
        const wrong = given.length && !isRight && say("", isDone ? "Not so." : "Not yet.", why(given.at(-1)));
        return [wrong, isDone && say(isRight ? "good" : "plain", isRight ? "Right." : "In fact:", why(answer))];
      }));
      return box;
    }
    const field = make("input", { type: "text", placeholder: "A number", ariaLabel: "Your answer", maxLength: 20, oninput: () => field.setCustomValidity("") });
    field.value = own().given?.at(-1) ?? "";
    this.updates.push(() => (field.readOnly = Boolean(own().isDone)));
    box.onsubmit = (event) => {
      event.preventDefault();
      const value = typedNumber(field.value);
      field.setCustomValidity(Number.isNaN(value) ? "Type one number, such as 12 or -0.5." : "");
      if (field.reportValidity()) reply(field.value.trim(), Math.abs(value - answer) <= tolerance);
    };
    const actions = () => !own().isDone && [make("button", "primary", "Check"), !own().tries && !own().isHinted && button("Hint", () => note({ isHinted: true })), giveUp()];
    box.append(make("div", "line", field, this.live("span", "line", actions)), said(() => {
      const { given = [], isRight, isShown, isHinted } = own();
      if (isRight || isShown) return say(isRight ? "good" : "plain", isRight ? "Right." : `The answer is ${shown}.`, explanation);
      return (given.length || isHinted) && say("", given.length ? `Not ${given.at(-1)}.` : "Hint.", hint);
    }));
    return box;
  }
}

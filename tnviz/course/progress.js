// Asks the questions and keeps the answers, in the app and in the exported course alike.
// They stay in this browser. Each homework has a record of its own, apart from the free course's.
// A wrong try or a shown answer also counts in every homework that still waits for that question.
const [RECORD, FORMAT, FIRST, END] = ["tnviz course", 1, "tensors", "end"];
const KINDS = { predict: "Predict", compute: "Work it out", idea: "The idea" };
const ROUNDING = 1e-9;
const unsaved = (window.tnvizUnsaved ??= {}); // where the browser refuses to store

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), typeof properties === "string" ? { className: properties } : properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

// As people write one: 1,998 or −0,5 or 1/2 or 50%, with any dash for a minus. NaN if it is not one.
// 50% is a half, unless the question asks for a per cent.
function typedNumber(text, isPerCent) {
  const signed = text.normalize("NFKC").trim().replace(/[\p{Pd}−]\s*/gu, "-");
  const ungrouped = signed.replace(/(?<=\d)(?<!\b0)[,\s](?=\d{3}(?!\d))/g, "");
  const [, above, below = 1, percent] = ungrouped.replaceAll(",", ".").match(/^([^/%]+)(?:\/([^/%]+))?(%)?$/) ?? [];
  const value = above / below / (percent && !isPerCent ? 100 : 1);
  return Number.isFinite(value) ? value : NaN;
}

function stored(key) {
  let found = unsaved[key];
  try {
    found ??= JSON.parse(localStorage.getItem(key));
  } catch {}
  return found?.format === FORMAT && found.answers ? found : { format: FORMAT, answers: {} };
}

// Null removes the record.
function store(key, record) {
  try {
    record ? localStorage.setItem(key, JSON.stringify(record)) : localStorage.removeItem(key);
  } catch {
    unsaved[key] = record;
  }
  dispatchEvent(new Event("tnviz-progress"));
}

// `changes` gets the answer so far, and gives what to change in it.
function changeAnswer(key, question, changes) {
  const record = stored(key);
  const answer = record.answers[question] ?? {};
  store(key, { ...record, answers: { ...record.answers, [question]: { ...answer, ...changes(answer) } } });
}

// The same answer again is no new try.
function withTry({ given = [] }, text) {
  const all = [...given.filter((each) => each !== text), text];
  return { given: all, tries: all.length };
}

// Each homework that this browser has opened, with the names of its lessons as in its link.
function begunHomework() {
  const keys = Object.keys(unsaved);
  try {
    keys.push(...Object.keys(localStorage));
  } catch {}
  const own = [...new Set(keys)].filter((key) => key.startsWith(`${RECORD}/`));
  return own.map((key) => ({ key, names: key.slice(RECORD.length + 1), record: stored(key) })).filter(({ record }) => record.last);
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
    return stored(this.key);
  }

  save(changes) {
    store(this.key, changes && { ...this.record, ...changes });
  }

  update = () => this.updates.forEach((each) => each());
  answer = (name, kind) => this.record.answers[`${name}.${kind}`] ?? {};
  count = (name) => Object.keys(KINDS).filter((kind) => this.answer(name, kind).isDone).length;
  isFinished = ({ name }) => this.count(name) === Object.keys(KINDS).length;
  score = (lessons) => lessons.flatMap(({ name }) => Object.keys(KINDS).map((kind) => points(kind, this.answer(name, kind)))).reduce((a, b) => a + b, 0);

  // Whether the answer was shown before it was given, here or in the free course. `wasShown` costs no point.
  hasSeen(name, kind) {
    const { isShown, wasShown, isDone } = this.answer(name, kind);
    return Boolean(isShown || wasShown || (!isDone && stored(RECORD).answers[`${name}.${kind}`]?.isShown));
  }

  // What keeps a lesson from being finished.
  toDo(name) {
    const tasks = {
      predict: this.answer(name, "predict").tries ? "check your prediction" : "make a prediction",
      compute: `solve “${KINDS.compute}”`,
      idea: `solve “${KINDS.idea}”`,
    };
    return Object.keys(KINDS).filter((kind) => !this.answer(name, kind).isDone).map((kind) => tasks[kind]);
  }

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
    else if (this.homework && !this.record.last) this.save({ last: this.lessons[0].name, contents: this.lessons }); // opened at its end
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
    const state = this.live("p", { className: "soft", role: "status" }, () => {
      const tasks = this.toDo(this.current);
      return tasks.length ? [make("b", "", "To finish this lesson, "), `${new Intl.ListFormat("en-GB").format(tasks)}.`] : "✓ This lesson is finished.";
    });
    return make("div", "list", pair, make("div", "line", state, after && this.link(after.name, "button onward", `Go on: ${after.title} ›`)));
  }

  resume() {
    const { last, contents = [] } = this.record;
    const from = Math.max(contents.findIndex(({ name }) => name === last), 0);
    const next = [...contents.slice(from), ...contents].find((each) => !this.isFinished(each));
    const own = !last ? [this.link(this.lessons[0]?.name ?? FIRST, "button primary", `Start the ${this.homework ? "homework" : "course"} ›`)] : [
      this.link(next?.name ?? END, "button primary", next ? `Go on with lesson ${next.title} ›` : "See your results ›"),
      make("span", "soft", `${contents.filter(this.isFinished).length} of ${contents.length} lessons finished`),
    ];
    const others = begunHomework().filter(({ key }) => key !== this.key);
    const homework = ({ names, record: { last, contents } }) =>
      make("a", { className: "button", href: this.href(last, names) }, `Go on with your homework on ${contents.length > 1 ? "lessons" : "lesson"} ${contents.map(({ title }) => parseInt(title)).join(", ")} ›`);
    return make("div", "line", own, others.map(homework));
  }

  contents() {
    const item = (lesson) => {
      const [count, isFinished] = [this.count(lesson.name), this.isFinished(lesson)];
      const tasks = this.toDo(lesson.name);
      let state = count ? `${count} of 3 done` : "";
      if (tasks.length === 1) state = `To do: ${tasks[0]}`;
      if (isFinished) state = `✓ ${this.score([lesson])} of 3 points`;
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
    const name = make("input", { type: "text", maxLength: 80, required: true });
    name.oninput = () => {
      name.setCustomValidity("");
      this.save({ student: name.value });
    };
    const handIn = () => {
      name.setCustomValidity(/[\p{L}\p{N}]/u.test(name.value) ? "" : "Type your name, which goes into the file.");
      if (name.reportValidity()) this.download();
    };
    this.updates.push(() => name.matches(":focus") || (name.value = this.record.student ?? ""));
    const clear = () => confirm(this.homework ? "Clear your answers to this homework?" : "Clear your answers and your progress? Any homework is kept apart, and stays.") && this.save(null);
    const handing = make("div", "line", make("label", "", "Your name", name),
      make("button", { className: this.homework ? "primary" : "", onclick: handIn }, "Download my answers (CSV)"),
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
      return [name, kind, own.given?.at(-1) ?? "", own.tries ?? 0, own.isRight ? "yes" : "no", this.hasSeen(name, kind) ? "yes" : "no", points(kind, own), 1];
    }));
    rows.push(["all", "total", "", "", "", "", this.score(this.lessons), rows.length]);
    const header = ["student", "lesson", "question", "answer", "tries", "right", "answer_shown", "points", "out_of", "format"];
    // An apostrophe keeps a spreadsheet from running a text, or from taking 1/2 for a date.
    const cell = (value) => (typeof value === "string" ? `"${value.replace(/^(?!-?[\d.]+$)(?=[=+\-@\t\r]|\d+\/)/, "'").replaceAll('"', '""')}"` : value);
    const lines = [header, ...rows.map((row) => [this.record.student.trim(), ...row, FORMAT])].map((row) => row.map(cell).join(","));
    const href = URL.createObjectURL(new Blob([`\ufeff${lines.join("\r\n")}\r\n`], { type: "text/csv" }));
    make("a", { href, download: `${["tnviz-answers", ...(this.record.student?.match(/[\p{L}\p{N}]+/gu) ?? [])].join("-")}.csv` }).click();
  }

  question(kind) {
    const { prompt, options, answer, is_per_cent: isPerCent, shown, hint, explanation } = this.questions[kind];
    const own = () => this.answer(this.current, kind);
    const question = `${this.current}.${kind}`;
    const note = (changes) => changeAnswer(this.key, question, () => changes);
    const isWaiting = ({ key, names, record }) => key !== this.key && names.split(",").includes(this.current) && !record.answers[question]?.isDone;
    const noteInHomework = (changes) => begunHomework().filter(isWaiting).forEach(({ key }) => changeAnswer(key, question, changes));
    const reply = (text, isRight) => {
      if (own().isDone) return;
      if (kind === "predict") return note({ given: [text], tries: 1, isRight });
      note({ ...withTry(own(), text), isRight, isDone: isRight, wasShown: this.hasSeen(this.current, kind) });
      if (!isRight) noteInHomework((theirs) => withTry(theirs, text));
    };
    const reveal = () => {
      note({ isShown: true, isDone: true });
      noteInHomework(() => ({ isShown: true, isDone: true }));
    };
    const say = (className, lead, text) => make("p", className, make("b", "", `${lead} `), text);
    const button = (text, onclick, className = "quiet") => make("button", { type: "button", className, onclick }, text);
    const giveUp = () => !own().isDone && !this.homework && button("Show the answer", reveal);
    const box = make("form", { ariaLabel: KINDS[kind] }, make("p", "", make("b", "", `${KINDS[kind]}. `), prompt));
    this.updates.push(() => (box.className = `box list ${own().isDone ? "finished" : ""}`));
    const aboutHomework = () => {
      if (kind === "predict") return "";
      if (this.homework && own().isShown) return "You had this answer shown outside the homework. Your file says so, and it earns no point.";
      if (this.homework && this.hasSeen(this.current, kind)) return "You had this answer shown before this homework. Your file says so, but it costs no point.";
      if (!own().isDone && begunHomework().some(isWaiting)) return "This is also in a homework of yours. A wrong try or a shown answer counts there too.";
      return "";
    };
    const said = (children) => this.live("div", { className: "said list", ariaLive: "polite" }, () => [children(), aboutHomework() && make("div", "soft", aboutHomework())].flat());

    if (options) {
      // A prediction is judged only when the student asks, after they have tried it. Until then it can change.
      const isJudged = () => kind !== "predict" || own().isDone;
      const why = (text) => new Map(options).get(text) ?? "";
      const option = ([text]) => {
        const isGiven = Boolean(own().given?.includes(text));
        const verdict = !isJudged() ? "" : text === answer ? (own().isDone ? "right" : "") : isGiven ? "wrong" : "";
        return Object.assign(button(text, () => reply(text, text === answer), verdict), { ariaPressed: isGiven && !verdict });
      };
      box.append(this.live("div", "options list", () => [...options.map(option), kind === "idea" && giveUp()]), said(() => {
        const { given = [], isRight, isDone } = own();
        if (!isJudged()) return given.length && [say("plain", "Noted.", "Now try it on the figure. You can change your prediction until you check it."), button("Check my prediction: was I right?", () => note({ isDone: true }), "")];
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
      const value = typedNumber(field.value, isPerCent);
      field.setCustomValidity(Number.isNaN(value) ? "Type one number, such as 12 or -0.5." : "");
      if (field.reportValidity()) reply(field.value.trim(), Math.abs(value - answer) <= ROUNDING);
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

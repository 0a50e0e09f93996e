// Asks the questions and keeps the answers, in the app and in the exported course alike.
// They stay in this browser. Each homework has a record of its own, apart from the free course's.
// A wrong try or a shown answer also counts in every homework that still waits for that question.
const RECORD = "tnviz course";
const FORMAT = 1;
const FIRST = "tensors";
const END = "end";
const KINDS = { predict: "Predict", compute: "Work it out", idea: "The idea" };
const ROUNDING = 1e-9;
const unsaved = (window.tnvizUnsaved ??= {}); // where the browser refuses to store

// Makes an element. A text as `properties` is its class, and a false or empty child is left out.
function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  if (typeof properties === "string") element.className = properties;
  else Object.assign(element, properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

// Reads a number such as 1,998 or −0,5 or 1/2 or 50%, with any dash for a minus, or gives NaN.
// 50% is a half, unless the question asks for a per cent.
function typedNumber(text, isPerCent) {
  const signed = text
    .normalize("NFKC")
    .trim()
    .replace(/[\p{Pd}−]\s*/gu, "-");
  const ungrouped = signed.replace(/(?<=\d)(?<!\b0)[,\s](?=\d{3}(?!\d))/g, "");
  const parts = ungrouped.replaceAll(",", ".").match(/^([^/%]+)(?:\/([^/%]+))?(%)?$/);
  if (!parts) return NaN;
  const [, numerator, denominator = 1, percent] = parts;
  const value = numerator / denominator / (percent && !isPerCent ? 100 : 1);
  return Number.isFinite(value) ? value : NaN;
}

function stored(key) {
  let record = unsaved[key];
  try {
    record ??= JSON.parse(localStorage.getItem(key));
  } catch {}
  const isValid = record?.format === FORMAT && record.answers;
  return isValid ? record : { format: FORMAT, answers: {} };
}

// Stores a record. Null removes it.
function store(key, record) {
  try {
    if (record) localStorage.setItem(key, JSON.stringify(record));
    else localStorage.removeItem(key);
  } catch {
    unsaved[key] = record;
  }
  dispatchEvent(new Event("tnviz-progress"));
}

// `changes` gets the answer so far, and gives what to change in it.
function changeAnswer(key, question, changes) {
  const record = stored(key);
  const answer = record.answers[question] ?? {};
  const answers = { ...record.answers, [question]: { ...answer, ...changes(answer) } };
  store(key, { ...record, answers });
}

// The same answer again is no new try.
function withTry({ given = [] }, text) {
  const all = [...given.filter((earlier) => earlier !== text), text];
  return { given: all, tries: all.length };
}

// Lists each homework that this browser has opened, with its lessons' names as in its link.
function begunHomework() {
  const keys = Object.keys(unsaved);
  try {
    keys.push(...Object.keys(localStorage));
  } catch {}
  const own = [...new Set(keys)].filter((key) => key.startsWith(`${RECORD}/`));
  return own
    .map((key) => ({ key, names: key.slice(RECORD.length + 1), record: stored(key) }))
    .filter(({ record }) => record.last);
}

// A prediction earns its point by being made. Otherwise a first try earns 1, and a later one half.
function points(kind, { tries = 0, isRight, isShown } = {}) {
  if (kind === "predict") return Math.min(tries, 1);
  if (!isRight || isShown) return 0;
  return tries === 1 ? 1 : 0.5;
}

// An apostrophe keeps a spreadsheet from running a text, or from taking 1/2 for a date.
function csvCell(value) {
  if (typeof value !== "string") return value;
  const guarded = value.replace(/^(?!-?[\d.]+$)(?=[=+\-@\t\r]|\d+\/)/, "'");
  return `"${guarded.replaceAll('"', '""')}"`;
}

// `data` has the `part` to draw, the `lessons`, the `current` one, the `homework` from the link and
// the `address` of a lesson, with {} for its name. In the app, `go` opens one without a reload.
class Progress {
  constructor(root, data, go) {
    Object.assign(this, data, { root, go, every: data.lessons ?? [] });
    const asked = (data.homework ?? "").split(",").filter(Boolean);
    const assigned = this.every.filter(({ name }) => asked.includes(name));
    const assignedNames = assigned.map(({ name }) => name);
    this.unknown = data.lessons ? asked.filter((name) => !assignedNames.includes(name)) : [];
    this.homework = data.lessons ? assignedNames.join(",") : data.homework;
    this.lessons = assigned.length ? assigned : this.every;
    this.key = this.homework ? `${RECORD}/${this.homework}` : RECORD;
    this.followRecord();
    this.updates = [];
    root.className = "course";
    root.replaceChildren(this[data.part]() || "");
    this.update();
  }

  // Updates the part whenever any tab changes a record, for as long as the part is on the page.
  followRecord() {
    const { root } = this;
    root.listeners?.abort();
    root.listeners = new AbortController();
    const onChange = () => {
      if (root.isConnected) this.update();
      else root.listeners.abort();
    };
    for (const type of ["storage", "tnviz-progress"]) {
      addEventListener(type, onChange, { signal: root.listeners.signal });
    }
  }

  get record() {
    return stored(this.key);
  }

  save(changes) {
    store(this.key, changes && { ...this.record, ...changes });
  }

  update = () => this.updates.forEach((update) => update());
  answer = (name, kind) => this.record.answers[`${name}.${kind}`] ?? {};
  count = (name) => Object.keys(KINDS).filter((kind) => this.answer(name, kind).isDone).length;
  isFinished = ({ name }) => this.count(name) === Object.keys(KINDS).length;

  score(lessons) {
    let total = 0;
    for (const { name } of lessons) {
      for (const kind of Object.keys(KINDS)) total += points(kind, this.answer(name, kind));
    }
    return total;
  }

  // Tells whether the answer was shown before it was given, here or in the free course.
  // `wasShown` costs no point.
  hasSeen(name, kind) {
    const { isShown, wasShown, isDone } = this.answer(name, kind);
    if (isShown || wasShown) return true;
    return !isDone && Boolean(stored(RECORD).answers[`${name}.${kind}`]?.isShown);
  }

  // Lists what keeps a lesson from being finished.
  toDo(name) {
    const tasks = {
      predict: this.answer(name, "predict").tries ? "check your prediction" : "make a prediction",
      compute: `solve “${KINDS.compute}”`,
      idea: `solve “${KINDS.idea}”`,
    };
    return Object.keys(KINDS)
      .filter((kind) => !this.answer(name, kind).isDone)
      .map((kind) => tasks[kind]);
  }

  // Makes an element whose children follow the record. The focus stays on the one at its place.
  live(tag, properties, children) {
    const element = make(tag, properties);
    this.updates.push(() => {
      const fresh = make("div", "", children());
      if (fresh.innerHTML === element.innerHTML) return;
      const controls = () => [...element.querySelectorAll("a, button")];
      const focused = controls().findIndex((control) => control.matches(":focus"));
      element.replaceChildren(...fresh.childNodes);
      if (focused < 0) return;
      const successor = controls()[focused];
      if (!successor) element.parentElement.tabIndex = -1;
      (successor ?? element.parentElement).focus({ preventScroll: true });
    });
    return element;
  }

  href(name, homework = this.homework) {
    const address = this.address.replace("{}", name);
    if (!homework) return address;
    const separator = address.includes("?") ? "&" : "?";
    return `${address}${separator}homework=${homework}`;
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
    const stops = [...this.lessons, { name: END, title: "Your results" }];
    return stops[stops.findIndex(({ name }) => name === this.current) + step];
  }

  // The parts

  bar() {
    const place = this.lessons.find(({ name }) => name === this.current);
    if (place) this.save({ last: place.name, contents: this.lessons });
    const isOpenedAtItsEnd = !place && this.homework && !this.record.last;
    if (isOpenedAtItsEnd) this.save({ last: this.lessons[0].name, contents: this.lessons });
    const before = this.neighbour(-1);
    const after = this.neighbour(1);
    const chip = (lesson) => {
      const isCurrent = lesson.name === this.current;
      const isFinished = this.isFinished(lesson);
      const number = parseInt(lesson.title);
      const text = isCurrent ? `${number} ${lesson.short}` : `${number}`;
      const link = this.link(lesson.name, isFinished ? "button finished" : "button", text);
      link.title = lesson.title;
      link.ariaLabel = isFinished ? `${lesson.title}, finished` : lesson.title;
      link.ariaCurrent = isCurrent ? "page" : null;
      return link;
    };
    return this.live("nav", { className: "line", ariaLabel: "Lessons" }, () => [
      this.homework && make("b", "", "Homework\u2002"),
      ...this.lessons.map(chip),
      Object.assign(this.link(END, "button", this.homework ? "Hand in" : "Contents"), {
        ariaCurrent: this.current === END ? "page" : null,
      }),
      make(
        "span",
        "line onward",
        before && this.link(before.name, "button", "‹ Previous"),
        after && this.link(after.name, "button primary", "Next ›"),
      ),
      this.unknown.length &&
        make(
          "p",
          "warning",
          `The course has no lesson “${this.unknown.join("”, “").slice(0, 80)}”, which this homework link names. Ask for the right link.`,
        ),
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
      if (!tasks.length) return "✓ This lesson is finished.";
      const listed = new Intl.ListFormat("en-GB").format(tasks);
      return [make("b", "", "To finish this lesson, "), `${listed}.`];
    });
    return make(
      "div",
      "list",
      pair,
      make(
        "div",
        "line",
        state,
        after && this.link(after.name, "button onward", `Go on: ${after.title} ›`),
      ),
    );
  }

  resume() {
    const { last, contents = [] } = this.record;
    const from = Math.max(
      contents.findIndex(({ name }) => name === last),
      0,
    );
    const next = [...contents.slice(from), ...contents].find((lesson) => !this.isFinished(lesson));
    const first = this.lessons[0]?.name ?? FIRST;
    const start = [
      this.link(first, "button primary", `Start the ${this.homework ? "homework" : "course"} ›`),
    ];
    const goOn = [
      this.link(
        next?.name ?? END,
        "button primary",
        next ? `Go on with lesson ${next.title} ›` : "See your results ›",
      ),
      make(
        "span",
        "soft",
        `${contents.filter(this.isFinished).length} of ${contents.length} lessons finished`,
      ),
    ];
    const others = begunHomework().filter(({ key }) => key !== this.key);
    const homeworkLink = ({ names, record }) => {
      const numbers = record.contents.map(({ title }) => parseInt(title));
      const noun = numbers.length > 1 ? "lessons" : "lesson";
      const text = `Go on with your homework on ${noun} ${numbers.join(", ")} ›`;
      return make("a", { className: "button", href: this.href(record.last, names) }, text);
    };
    return make("div", "line", last ? goOn : start, others.map(homeworkLink));
  }

  contents() {
    const item = (lesson) => {
      const count = this.count(lesson.name);
      const isFinished = this.isFinished(lesson);
      const tasks = this.toDo(lesson.name);
      let state = count ? `${count} of 3 done` : "";
      if (tasks.length === 1) state = `To do: ${tasks[0]}`;
      if (isFinished) state = `✓ ${this.score([lesson])} of 3 points`;
      return make(
        "li",
        "",
        this.link(
          lesson.name,
          `button ${isFinished ? "finished" : ""}`,
          lesson.title,
          make("span", "soft", state),
        ),
      );
    };
    return this.live("ol", "", () => this.lessons.map(item));
  }

  ending() {
    const total = this.live("p", "", () => {
      const done = this.lessons.filter(this.isFinished).length;
      const count = this.lessons.length;
      const lead =
        done === count
          ? `You have finished the ${this.homework ? "homework" : "course"}`
          : `You have finished ${done} of ${count} lessons`;
      return [
        make("b", "", `${lead}, with ${this.score(this.lessons)} of ${3 * count} points. `),
        "Any prediction earns 1 point. Other questions earn 1 if right at the first try, and ½ if right later.",
      ];
    });
    const name = make("input", { type: "text", maxLength: 80, required: true });
    name.oninput = () => {
      name.setCustomValidity("");
      this.save({ student: name.value });
    };
    const handIn = () => {
      name.setCustomValidity(
        /[\p{L}\p{N}]/u.test(name.value) ? "" : "Type your name, which goes into the file.",
      );
      if (name.reportValidity()) this.download();
    };
    this.updates.push(() => {
      if (!name.matches(":focus")) name.value = this.record.student ?? "";
    });
    const clear = () => {
      const question = this.homework
        ? "Clear your answers to this homework?"
        : "Clear your answers and your progress? Your homework answers will be kept.";
      if (confirm(question)) this.save(null);
    };
    const handing = make(
      "div",
      "line",
      make("label", "", "Your name", name),
      make(
        "button",
        { className: this.homework ? "primary" : "", onclick: handIn },
        "Download my answers (CSV)",
      ),
      make(
        "button",
        { className: "quiet", onclick: clear },
        this.homework ? "Clear this homework" : "Clear my progress",
      ),
      this.homework &&
        make("a", { className: "button quiet", href: this.href(END, "") }, "Leave the homework"),
    );
    const privacy =
      "Your answers stay in this browser, and nothing is sent anywhere. Cheating is possible: the CSV can be edited, and the page's source holds the right answers.";
    const onward = this.pages.map(([title, text, href]) =>
      make(
        "div",
        "box list",
        make("a", { href }, make("b", "", `${title} ›`)),
        make("p", "", text),
      ),
    );
    return make(
      "div",
      "list wide",
      make("div", "list", total, this.contents()),
      make("div", "list", handing, make("p", "soft", privacy)),
      make("div", "list", make("h2", "", "Where to go from here"), make("div", "pair", onward)),
      !this.homework && this.setHomework(),
    );
  }

  setHomework() {
    const address = make("input", {
      type: "text",
      className: "address",
      readOnly: true,
      ariaLabel: "The homework's link",
      placeholder: "Tick some lessons",
      onfocus: () => address.select(),
    });
    const onchange = () => {
      const names = this.every.filter((_, index) => boxes[index].checked).map(({ name }) => name);
      address.value = names.length
        ? new URL(this.href(names[0], names.join(",")), document.baseURI)
        : "";
    };
    const boxes = this.every.map(() => make("input", { type: "checkbox", onchange }));
    const labels = this.every.map((lesson, index) =>
      make("label", "", boxes[index], `${index + 1} ${lesson.short}`),
    );
    const how =
      "The homework link offers only the ticked lessons, and hides “Show the answer”. Students hand in a CSV with their answers, tries and score.";
    return make(
      "details",
      "box",
      make("summary", "", "For lecturers: set homework"),
      make(
        "div",
        "list",
        make("div", "line", labels),
        make("div", "line", address),
        make("p", "soft", how),
      ),
    );
  }

  download() {
    const rows = this.lessons.flatMap(({ name }) =>
      Object.keys(KINDS).map((kind) => {
        const own = this.answer(name, kind);
        return [
          name,
          kind,
          own.given?.at(-1) ?? "",
          own.tries ?? 0,
          own.isRight ? "yes" : "no",
          this.hasSeen(name, kind) ? "yes" : "no",
          points(kind, own),
          1,
        ];
      }),
    );
    rows.push(["all", "total", "", "", "", "", this.score(this.lessons), rows.length]);
    const header = [
      "student",
      "lesson",
      "question",
      "answer",
      "tries",
      "right",
      "answer_shown",
      "points",
      "out_of",
      "format",
    ];
    const student = this.record.student.trim();
    const table = [header, ...rows.map((row) => [student, ...row, FORMAT])];
    const lines = table.map((row) => row.map(csvCell).join(","));
    const href = URL.createObjectURL(
      new Blob([`\ufeff${lines.join("\r\n")}\r\n`], { type: "text/csv" }),
    );
    const words = student.match(/[\p{L}\p{N}]+/gu) ?? [];
    make("a", { href, download: `${["tnviz-answers", ...words].join("-")}.csv` }).click();
  }

  question(kind) {
    return new QuestionForm(this, kind).form;
  }
}

function feedback(className, lead, text) {
  return make("p", className, make("b", "", `${lead} `), text);
}

function formButton(text, onclick, className = "quiet") {
  return make("button", { type: "button", className, onclick }, text);
}

// One question of the current lesson, as a `form` that follows the record.
class QuestionForm {
  constructor(progress, kind) {
    this.progress = progress;
    this.kind = kind;
    this.name = `${progress.current}.${kind}`;
    this.asked = progress.questions[kind];
    const prompt = make("p", "", make("b", "", `${KINDS[kind]}. `), this.asked.prompt);
    this.form = make("form", { ariaLabel: KINDS[kind] }, prompt);
    progress.updates.push(() => {
      this.form.className = this.state.isDone ? "box list finished" : "box list";
    });
    if (this.asked.options) this.addOptions();
    else this.addNumberField();
  }

  // What the record holds on this question.
  get state() {
    return this.progress.answer(this.progress.current, this.kind);
  }

  get hasSeen() {
    return this.progress.hasSeen(this.progress.current, this.kind);
  }

  note(changes) {
    changeAnswer(this.progress.key, this.name, () => changes);
  }

  // Lists the other homework that has this question, still unsolved.
  waitingHomework() {
    return begunHomework().filter(({ key, names, record }) => {
      const hasLesson = names.split(",").includes(this.progress.current);
      return key !== this.progress.key && hasLesson && !record.answers[this.name]?.isDone;
    });
  }

  noteInHomework(changes) {
    for (const { key } of this.waitingHomework()) changeAnswer(key, this.name, changes);
  }

  reply(text, isRight) {
    if (this.state.isDone) return;
    if (this.kind === "predict") {
      this.note({ given: [text], tries: 1, isRight });
      return;
    }
    this.note({ ...withTry(this.state, text), isRight, isDone: isRight, wasShown: this.hasSeen });
    if (!isRight) this.noteInHomework((theirs) => withTry(theirs, text));
  }

  showAnswerButton() {
    if (this.state.isDone || this.progress.homework) return null;
    return formButton("Show the answer", () => {
      this.note({ isShown: true, isDone: true });
      this.noteInHomework(() => ({ isShown: true, isDone: true }));
    });
  }

  remarkOnHomework() {
    const { homework } = this.progress;
    if (this.kind === "predict") return "";
    if (homework && this.state.isShown) {
      return "You revealed this answer outside the homework. Your CSV says so, and the question earns no point.";
    }
    if (homework && this.hasSeen) {
      return "You revealed this answer before this homework. Your CSV says so, but you lose no point.";
    }
    if (!this.state.isDone && this.waitingHomework().length) {
      return "This question is also in your homework. A wrong try or a shown answer counts there too.";
    }
    return "";
  }

  addFeedback(children) {
    const properties = { className: "said list", ariaLive: "polite" };
    const withRemark = () => {
      const remark = this.remarkOnHomework();
      return [children(), remark && make("div", "soft", remark)].flat();
    };
    this.form.append(this.progress.live("div", properties, withRemark));
  }

  // A prediction is judged only when the student asks, after trying it. Until then it can change.
  get isJudged() {
    return this.kind !== "predict" || this.state.isDone;
  }

  addOptions() {
    const buttons = () => [
      ...this.asked.options.map(([text]) => this.optionButton(text)),
      this.kind === "idea" && this.showAnswerButton(),
    ];
    this.form.append(this.progress.live("div", "options list", buttons));
    this.addFeedback(() => this.feedbackOnOption());
  }

  optionButton(text) {
    const isRight = text === this.asked.answer;
    const isGiven = Boolean(this.state.given?.includes(text));
    let verdict = "";
    if (isRight && this.state.isDone) verdict = "right";
    if (!isRight && isGiven && this.isJudged) verdict = "wrong";
    const button = formButton(text, () => this.reply(text, isRight), verdict);
    button.ariaPressed = isGiven && !verdict;
    return button;
  }

  feedbackOnOption() {
    const { given = [], isRight, isDone } = this.state;
    if (!this.isJudged) {
      if (!given.length) return null;
      const advice = "Now test your prediction on the figure. You can change it until you check it.";
      const check = () => this.note({ isDone: true });
      return [
        feedback("plain", "Noted.", advice),
        formButton("Check my prediction: was I right?", check, ""),
      ];
    }
    const why = (text) => new Map(this.asked.options).get(text) ?? "";
    const lines = [];
    if (given.length && !isRight) {
      lines.push(feedback("", isDone ? "Not so." : "Not yet.", why(given.at(-1))));
    }
    if (isDone && isRight) lines.push(feedback("good", "Right.", why(this.asked.answer)));
    if (isDone && !isRight) lines.push(feedback("plain", "In fact:", why(this.asked.answer)));
    return lines;
  }

  addNumberField() {
    const field = make("input", {
      type: "text",
      placeholder: "A number",
      ariaLabel: "Your answer",
      maxLength: 20,
    });
    field.oninput = () => field.setCustomValidity("");
    field.value = this.state.given?.at(-1) ?? "";
    this.progress.updates.push(() => {
      field.readOnly = Boolean(this.state.isDone);
    });
    this.form.onsubmit = (event) => {
      event.preventDefault();
      const value = typedNumber(field.value, this.asked.is_per_cent);
      field.setCustomValidity(Number.isNaN(value) ? "Type one number, such as 12 or -0.5." : "");
      if (!field.reportValidity()) return;
      this.reply(field.value.trim(), Math.abs(value - this.asked.answer) <= ROUNDING);
    };
    const buttons = this.progress.live("span", "line", () => this.numberButtons());
    this.form.append(make("div", "line", field, buttons));
    this.addFeedback(() => this.feedbackOnNumber());
  }

  numberButtons() {
    const { isDone, tries, isHinted } = this.state;
    if (isDone) return null;
    const hint = !tries && !isHinted && formButton("Hint", () => this.note({ isHinted: true }));
    return [make("button", "primary", "Check"), hint, this.showAnswerButton()];
  }

  feedbackOnNumber() {
    const { given = [], isRight, isShown, isHinted } = this.state;
    const { shown, explanation, hint } = this.asked;
    if (isRight) return feedback("good", "Right.", explanation);
    if (isShown) return feedback("plain", `The answer is ${shown}.`, explanation);
    if (given.length) return feedback("", `Not ${given.at(-1)}.`, hint);
    return isHinted ? feedback("", "Hint.", hint) : null;
  }
}

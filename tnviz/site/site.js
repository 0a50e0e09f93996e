// The exported course. A lesson's states were computed beforehand: see states.py.
const THEME = "tnviz theme";
const ADDRESS_DELAY = 120; // ms. Browsers limit how often an address may change.
const NEAREST = "The link asks for a setting that only the app has. This page shows the nearest setting.";
const find = (selector) => document.querySelector(selector);
const parameters = new URLSearchParams(location.search);
let page;

function showPage(data) {
  page = { ...data, homework: parameters.get("homework") };
  for (const root of document.querySelectorAll("[data-part]")) {
    new Progress(root, { ...page, part: root.dataset.part });
  }
  keepToHomework();
  if (find(".local")) find(".local").href += location.hash.slice(1);
  if (page.current) find("h1").focus({ preventScroll: true });
  offerThemes();
}

function keepToHomework() {
  const assigned = page.lessons.filter(({ name }) => page.homework?.split(",").includes(name));
  if (!assigned.length) return;
  find(".home").search = `homework=${page.homework}`;
  const isOtherLesson = page.questions && !assigned.some(({ name }) => name === page.current);
  if (isOtherLesson) location.replace(`${assigned[0].name}.html?homework=${page.homework}`);
}

function offerThemes() {
  const { style } = document.documentElement;
  find(".theme").onclick = () => {
    const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
    const isDark = style.colorScheme ? style.colorScheme === "dark" : prefersDark;
    style.colorScheme = isDark ? "light" : "dark";
    localStorage.setItem(THEME, style.colorScheme);
  };
  try {
    style.colorScheme = localStorage.getItem(THEME) ?? "";
  } catch {} // a browser may block its storage
}

// Gives the markup of an entry in the table of pieces.
function expanded(pieces, number) {
  const piece = pieces[number];
  if (typeof piece === "string") return piece;
  return piece.map((part) => expanded(pieces, part)).join("");
}

function showFront(pieces, whole) {
  const markup = expanded(pieces, whole);
  const start = markup.match(/data-start="(.*?)"/)[1].split(",");
  const frame = ["step", "item"].map((name, index) => {
    const wanted = parameters.get(name);
    const exists = markup.includes(`data-${name}="${wanted}"`);
    return [name, exists ? wanted : start[index]];
  });
  showFigure(find(".hero"), { markup, frame, onFrame() {} });
}

// Tells whether a link's text names this value.
function namesValue(text, value) {
  if (text === null) return false;
  if (String(value).replaceAll(" ", "") === text.replaceAll(" ", "")) return true;
  return text !== "" && value === Number(text);
}

// Finds the value that a link's text means: the same, else the nearest number, else the default.
function positionMeant(text, control) {
  const same = control.values.findIndex((value) => namesValue(text, value));
  if (same >= 0) return same;
  const isNumber = typeof control.default === "number" && text && Number.isFinite(Number(text));
  if (!isNumber) return control.values.indexOf(control.default);
  const distances = control.values.map((value) => Math.abs(value - Number(text)));
  return distances.indexOf(Math.min(...distances));
}

// Each makes a control's element, and a `set` that shows the value at a position.
// `choose` gets the position that the student chose.
const WIDGETS = {
  switch({ name, label, texts }, choose) {
    const radio = (_, index) =>
      make("input", { type: "radio", name, onchange: () => choose(index) });
    const radios = texts.map(radio);
    const options = radios.map((input, index) => make("label", "", input, texts[index]));
    const legend = make("legend", "", label);
    return {
      element: make("fieldset", { role: "radiogroup" }, legend, make("div", "", options)),
      set(index) {
        radios[index].checked = true;
      },
    };
  },

  menu({ label, values }, choose) {
    const options = values.map((value) => new Option(value));
    const menu = make("select", { onchange: () => choose(menu.selectedIndex) }, options);
    return {
      element: make("label", "", label, menu),
      set(index) {
        menu.selectedIndex = index;
      },
    };
  },

  slider({ label, values }, choose) {
    const reading = make("b", "");
    const input = make("input", { type: "range", max: values.length - 1, ariaLabel: label });
    input.oninput = () => choose(input.value);
    return {
      element: make("label", "slider", make("span", "", label, reading), input),
      set(index) {
        input.value = index;
        reading.textContent = String(values[index]).replace("-", "−");
        input.ariaValueText = reading.textContent;
      },
    };
  },
};

// Gives the settings that a click on the figure makes, as `Pick.settings` does in lesson.py.
function pickedSettings([name, width], value) {
  if (!width) return { [name]: value };
  return { row: Math.floor(value / width) + 1, column: (value % width) + 1 };
}

// Gives an element these children. One that stays is not touched, or it would lose the focus.
function setChildren(parent, children) {
  for (const child of [...parent.children]) {
    if (!children.includes(child)) child.remove();
  }
  children.forEach((child, index) => {
    const present = parent.children[index] ?? null;
    if (present !== child) parent.insertBefore(child, present);
  });
}

function showLesson(pieces, tree) {
  const prefix = `${page.current}.`;
  const widgets = new Map(); // by the number of their control's piece
  const reset = make("button", "", "Reset");
  let shownFormula;
  let timer;

  // Follows the link down the tree. Gives the choice at each control, and the view at the end.
  function follow() {
    const choices = [];
    let node = tree;
    while (node[0] >= 0) {
      const control = JSON.parse(pieces[node[0]]);
      const key = prefix + control.name;
      const position = positionMeant(parameters.get(key), control);
      choices.push({ number: node[0], control, key, position, value: control.values[position] });
      node = node[position + 1];
    }
    return { choices, view: node[1] };
  }

  function forgetSettingsBut(keys) {
    for (const key of [...parameters.keys()]) {
      if (key.startsWith(prefix) && !keys.includes(key)) parameters.delete(key);
    }
  }

  // Applies the settings, and leaves in the address only the values that are on show.
  function change(settings) {
    for (const [name, value] of Object.entries(settings)) parameters.set(prefix + name, value);
    const { choices } = follow();
    forgetSettingsBut(choices.map(({ key }) => key));
    for (const { key, value } of choices) {
      if (parameters.has(key)) parameters.set(key, value);
    }
    show();
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", `?${parameters}`), ADDRESS_DELAY);
  }

  function showControls(choices) {
    const elements = [];
    for (const { number, control, position } of choices) {
      if (control.kind === "picked") continue;
      if (!widgets.has(number)) {
        const choose = (index) => change({ [control.name]: control.values[index] });
        widgets.set(number, WIDGETS[control.kind](control, choose));
      }
      const widget = widgets.get(number);
      widget.set(position);
      elements.push(widget.element);
    }
    reset.disabled = choices.every(({ control, value }) => value === control.default);
    setChildren(find(".controls"), [...elements, reset]);
  }

  function showView([formula, figure, picked, rest]) {
    const { label, address, pick } = JSON.parse(pieces[rest]);
    if (formula !== shownFormula) find(".equations").innerHTML = expanded(pieces, formula);
    shownFormula = formula;
    Object.assign(find(".to-app"), { href: page.toApp + address, textContent: label });
    const onPick = pick && ((value) => change(pickedSettings(pick, value)));
    showFigure(find(".work .html-figure"), { markup: expanded(pieces, figure), picked, onPick });
  }

  function show() {
    const { choices, view } = follow();
    showControls(choices);
    const differs = ({ key, value }) =>
      parameters.has(key) && !namesValue(parameters.get(key), value);
    if (choices.some(differs)) Object.assign(find(".few"), { hidden: false, textContent: NEAREST });
    showView(view);
  }

  reset.onclick = () => {
    forgetSettingsBut([]);
    change({});
  };
  find(".controls").ariaBusy = null;
  show();
}

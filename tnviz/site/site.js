// The exported course. A lesson's states were computed beforehand: see states.py.
const find = (selector) => document.querySelector(selector);
const parameters = new URLSearchParams(location.search);
let page;

function showPage(data) {
  page = { ...data, homework: parameters.get("homework") };
  for (const root of document.querySelectorAll("[data-part]")) new Progress(root, { ...page, part: root.dataset.part });
  const set = page.lessons.filter(({ name }) => page.homework?.split(",").includes(name));
  if (set.length) find(".home").search = `homework=${page.homework}`;
  if (set.length && page.questions && !set.some(({ name }) => name === page.current)) location.replace(`${set[0].name}.html?homework=${page.homework}`);
  if (find(".local")) find(".local").href += location.hash.slice(1);
  if (page.current) find("h1").focus({ preventScroll: true });

  const { style } = document.documentElement;
  find(".theme").onclick = () => {
    const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
    localStorage.setItem("tnviz theme", style.colorScheme);
  };
  try {
    style.colorScheme = localStorage.getItem("tnviz theme") ?? "";
  } catch {}
}

function expanded(pieces, number) {
  const piece = pieces[number];
  return typeof piece === "string" ? piece : piece.map((each) => expanded(pieces, each)).join("");
}

function showFront(pieces, whole) {
  const markup = expanded(pieces, whole);
  const start = markup.match(/data-start="(.*?)"/)[1].split(",");
  const known = (name, at) => (markup.includes(`data-${name}="${parameters.get(name)}"`) ? parameters.get(name) : start[at]);
  showFigure(find(".hero"), { markup, frame: ["step", "item"].map((name, at) => [name, known(name, at)]), onFrame() {} });
}

function showLesson(pieces, tree) {
  const [row, prefix] = [find(".controls"), `${page.current}.`];
  const reset = make("button", { onclick: () => change(null) }, "Reset");
  const widgets = new Map();
  let timer;

  const isSame = (value, text) => String(value).replaceAll(" ", "") === text?.replaceAll(" ", "") || (Boolean(text) && value === +text);

  // The offered value that a link's text means: the same, else the nearest number, else the usual.
  const position = ({ name, values, usual }) => {
    const text = parameters.get(prefix + name);
    const same = values.findIndex((value) => isSame(value, text));
    if (same >= 0 || typeof usual !== "number" || !text || !Number.isFinite(+text)) return same >= 0 ? same : values.indexOf(usual);
    const gaps = values.map((value) => Math.abs(value - text));
    return gaps.indexOf(Math.min(...gaps));
  };

  const change = (settings) => {
    if (!settings) [...parameters.keys()].filter((key) => key.startsWith(prefix)).forEach((key) => parameters.delete(key));
    for (const [name, value] of Object.entries(settings ?? {})) parameters.set(prefix + name, value);
    show(true);
    // Browsers limit how often an address may change, which a drag would exceed.
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", `?${parameters}`), 120);
  };

  const widget = ({ kind, name, label, values, texts }) => {
    const choose = (at) => change({ [name]: values[at] });
    if (kind === "switch") {
      const inputs = values.map((_, at) => make("input", { type: "radio", name, onchange: () => choose(at) }));
      const options = make("div", "", inputs.map((input, at) => make("label", "", input, texts[at])));
      return Object.assign(make("fieldset", { role: "radiogroup" }, make("legend", "", label), options), { set: (at) => (inputs[at].checked = true) });
    }
    if (kind === "menu") {
      const menu = make("select", { onchange: () => choose(menu.selectedIndex) }, values.map((value) => new Option(value)));
      return Object.assign(make("label", "", label, menu), { set: (at) => (menu.selectedIndex = at) });
    }
    const [reading, input] = [make("b", ""), make("input", { type: "range", max: values.length - 1, ariaLabel: label, oninput: () => choose(input.value) })];
    const set = (at) => {
      input.value = at;
      input.ariaValueText = reading.textContent = String(values[at]).replace("-", "−");
    };
    return Object.assign(make("label", "slider", make("span", "", label, reading), input), { set });
  };

  const show = (isChanged) => {
    const [shown, used] = [[], []];
    let [node, isUsual, isExact] = [tree, true, true];
    while (node[0] >= 0) {
      const control = JSON.parse(pieces[node[0]]);
      const [at, key] = [position(control), prefix + control.name];
      used.push(key);
      if (isChanged && parameters.has(key)) parameters.set(key, control.values[at]);
      isExact &&= !parameters.has(key) || isSame(control.values[at], parameters.get(key));
      isUsual &&= control.values[at] === control.usual;
      if (control.kind !== "picked") {
        if (!widgets.has(node[0])) widgets.set(node[0], widget(control));
        shown.push(widgets.get(node[0]));
        shown.at(-1).set(at);
      }
      node = node[at + 1];
    }
    // A control that stays is not touched, or it would lose the pointer and the focus.
    shown.push(Object.assign(reset, { disabled: isUsual }));
    for (const old of [...row.children]) if (!shown.includes(old)) old.remove();
    shown.forEach((each, at) => row.children[at] === each || row.insertBefore(each, row.children[at] ?? null));
    const [formula, figure, picked, rest] = node[1];
    const { label, address, pick } = JSON.parse(pieces[rest]);
    if (find(".equations").piece !== formula) Object.assign(find(".equations"), { piece: formula, innerHTML: expanded(pieces, formula) });
    Object.assign(find(".to-app"), { href: page.toApp + address, textContent: label });
    if (isChanged) [...parameters.keys()].filter((key) => key.startsWith(prefix) && !used.includes(key)).forEach((key) => parameters.delete(key));
    if (!isExact) Object.assign(find(".few"), { hidden: false, textContent: "The link asks for a setting that only the app has. This is the nearest one here." });
    const onPick = pick && ((value) => change(pick[1] ? { row: Math.floor(value / pick[1]) + 1, column: (value % pick[1]) + 1 } : { [pick[0]]: value }));
    showFigure(find(".work .html-figure"), { markup: expanded(pieces, figure), picked, onPick });
  };
  row.ariaBusy = null;
  show(false);
}

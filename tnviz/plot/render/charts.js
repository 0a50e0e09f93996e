// Draws the charts of a figure with plotly. A chart's plot outlasts new markup, and so its zoom.
const PLOTLY_OPTIONS = {
  displaylogo: false,
  showTips: false,
  doubleClick: "autosize",
  modeBarButtons: [["zoom2d", "pan2d", "autoScale2d"]],
};

// The page's first picture does not wait for plotly, which loads when a chart comes near.
function plotlyLoaded(address) {
  if (!address) return Promise.resolve();
  return (window.tnvizPlotly ??= new Promise((onload, fail) => {
    const onerror = () => fail((window.tnvizPlotly = null));
    const src = new URL(address, document.baseURI).href;
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  }));
}

// Call it after new markup, with the plots that the old markup had.
function showCharts(root, plots) {
  // Paper does not scroll, so print needs the charts that have not come near yet.
  if (!root.nearing) addEventListener("beforeprint", () => window.Plotly && root.querySelectorAll(".chart").forEach((chart) => drawChart(root, chart)));
  root.nearing ??= new IntersectionObserver(
    (entries) => entries.forEach(({ target, isIntersecting }) => requestDraw(root, Object.assign(target, { isNear: isIntersecting }))),
    { rootMargin: "200px", scrollMargin: "200px" },
  );
  root.resizing ??= new ResizeObserver((entries) => entries.forEach(({ target }) => requestDraw(root, target)));
  root.nearing.disconnect();
  root.resizing.disconnect();
  for (const chart of root.querySelectorAll(".chart")) {
    if (plots.length) chart.querySelector(".plot").replaceWith(plots.shift());
    root.nearing.observe(chart);
    root.resizing.observe(chart);
  }
  for (const plot of plots) window.Plotly?.purge(plot);
  markHiddenSeries(root);
}

// It waits for the next frame, so that the figures without charts are painted first.
function requestDraw(root, chart) {
  if (!chart.isNear || chart.isRequested) return;
  chart.isRequested = true;
  const draw = () => plotlyLoaded(root.options.plotly).then(() => drawChart(root, chart)).finally(() => (chart.isRequested = false));
  requestAnimationFrame(() => setTimeout(draw));
}

function drawChart(root, chart) {
  const plot = chart.querySelector(".plot");
  if (!chart.isConnected || !plot?.clientWidth) return;
  const source = chart.querySelector("script").textContent;
  const [width, height] = [plot.clientWidth, plot.clientHeight];
  const zoomed = ["xaxis", "yaxis"].filter((name) => plot.layout?.[name]?.autorange === false);
  const state = [source, width, height, zoomed, ...root.hiddenSeries].join();
  if (plot.state === state) return;
  plot.state = state;
  adoptPlotlyStyles(root.getRootNode());

  const { data, layout } = JSON.parse(source);
  if (plot.layout && !plot.layout.scene !== !layout.scene) Plotly.purge(plot); // or it forgets the camera
  window.tnvizHasWebGl ??= data.some(({ type }) => /gl|3d/.test(type)) ? !!document.createElement("canvas").getContext("webgl") : undefined;
  for (const trace of data) {
    trace.visible = !root.hiddenSeries.has(trace.legendgroup);
    if (trace.type === "scattergl" && !window.tnvizHasWebGl) trace.type = "scatter";
  }
  const { fontFamily: family } = getComputedStyle(root);
  const uirevision = [root.options.subject, layout.xaxis?.title.text.split("(")[0], layout.yaxis?.title.text.split("(")[0]].join();
  Object.assign(layout, { width, height, uirevision, font: { family, size: 12, color: "#8a8f9a" } });
  for (const axis of zoomed.map((name) => layout[name])) if (axis?.tickformat) Object.assign(axis, { tickmode: "auto", nticks: 6 });
  layout.hoverlabel = { font: { family, size: 13 }, align: "left" };
  if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false; // a finger scrolls the page
  const options = layout.scene ? { ...PLOTLY_OPTIONS, scrollZoom: false, modeBarButtons: [["zoom3d", "tableRotation", "resetCameraDefault3d"]] } : PLOTLY_OPTIONS;
  const isListening = !!plot.on;
  Plotly.react(plot, data, layout, options);
  if (isListening) return;
  plot.on("plotly_beforehover", (event) => hoverNearest(plot, event));
  const pick = (points) => points.map((point) => valueAt(point, "picks")).filter(Number.isInteger).slice(0, 1).forEach(root.pick);
  plot.on("plotly_click", ({ points }) => plot.nearest === undefined && pick(points));
  plot.onclick = ({ target }) => void (target.matches(".nsewdrag") && plot.nearest && pick([plot.nearest]));
  plot.on("plotly_relayout", () => requestDraw(root, plot.parentElement));
  plot.on("plotly_hover", ({ points }) => showPreview(plot.parentElement, valueAt(points[0], "previews"), plot.pointer?.clientX, plot.pointer?.clientY));
  plot.onpointermove = (event) => (plot.pointer = event);
  plot.on("plotly_unhover", () => showPreview(plot.parentElement));
  plot.onpointerleave = () => showPreview(plot.parentElement);
}

// Where dots overlap, plotly takes the top one. This takes the one whose centre is nearest.
function hoverNearest(plot, { target, clientX, clientY }) {
  const dots = plot.data.map(({ visible, meta, type }) => visible && (type ?? "scatter") === "scatter" && meta.picks.length + meta.previews.length > 0);
  if (plot.layout.hovermode !== "closest" || !dots.includes(true)) return true;
  const [{ xaxis, yaxis }, { left, top }] = [plot._fullLayout, target.getBoundingClientRect()];
  let [nearest, least] = [null, 20];
  plot.data.forEach(({ x, y }, curveNumber) => dots[curveNumber] && x.forEach((_, pointNumber) => {
    const distance = Math.hypot(left + xaxis.d2p(x[pointNumber]) - clientX, top + yaxis.d2p(y[pointNumber]) - clientY);
    if (distance < least) [nearest, least] = [{ curveNumber, pointNumber }, distance];
  }));
  plot.nearest = nearest && { data: plot.data[nearest.curveNumber], pointNumber: nearest.pointNumber };
  if (nearest) Plotly.Fx.hover(plot, [nearest]);
  else Plotly.Fx.unhover(plot);
  showPreview(plot.parentElement, nearest ? valueAt(plot.nearest, "previews") : undefined, clientX, clientY);
  return false;
}

function valueAt({ data, pointNumber }, name) {
  return [pointNumber].flat().reduce((values, at) => values?.[at], data.meta?.[name]);
}

function showPreview(chart, number, x, y) {
  const preview = chart.querySelector(".preview");
  if (!preview) return;
  preview.hidden = number === undefined;
  const { left, top } = chart.getBoundingClientRect();
  Object.assign(preview.style, { left: `${x - left}px`, top: `${y - top}px` });
  const [columns, rows] = preview.dataset.grid.split(",").map(Number);
  const share = (at, count) => `${(100 * at) / Math.max(count - 1, 1)}%`;
  preview.style.backgroundSize = `${100 * columns}% ${100 * rows}%`;
  preview.style.backgroundPosition = `${share(number % columns, columns)} ${share(Math.floor(number / columns), rows)}`;
}

// One click hides a series or brings it back. Two show it alone, or all again.
function toggleSeries(root, name, isSecondClick) {
  const hidden = root.hiddenSeries;
  if (!hidden.delete(name)) hidden.add(name);
  if (isSecondClick) {
    const others = [...root.querySelectorAll("[data-series]")].map((each) => each.dataset.series).filter((each) => each !== name);
    root.hiddenSeries = new Set(others.every((each) => hidden.has(each)) ? [] : others);
  }
  markHiddenSeries(root);
  for (const chart of root.querySelectorAll(".chart")) requestDraw(root, chart);
}

function markHiddenSeries(root) {
  for (const each of root.querySelectorAll("[data-series]")) each.ariaPressed = !root.hiddenSeries.has(each.dataset.series);
}

// The keyboard moves among hidden buttons, and plotly shows the point that each stands for.
function hoverTarget(button, isOn) {
  const plot = button.closest(".chart").querySelector(".plot");
  if (plot.data) isOn ? Plotly.Fx.hover(plot, [JSON.parse(button.dataset.point)]) : Plotly.Fx.unhover(plot);
}

// plotly styles the document, which does not reach into a component.
function adoptPlotlyStyles(scope) {
  if (scope === document || scope.adoptedStyleSheets.length) return;
  const rules = [...document.getElementById("plotly.js-style-global").sheet.cssRules];
  scope.adoptedStyleSheets = [new CSSStyleSheet()];
  scope.adoptedStyleSheets[0].replaceSync(rules.map((rule) => rule.cssText).join(""));
}

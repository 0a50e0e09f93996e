// Draws the charts of a figure with plotly. A chart's plot outlasts new markup, and so its zoom.
const FLAT_CHART_OPTIONS = {
  displaylogo: false,
  showTips: false,
  doubleClick: "autosize",
  modeBarButtons: [["zoom2d", "pan2d", "autoScale2d"]],
};
const SCENE_OPTIONS = {
  ...FLAT_CHART_OPTIONS,
  scrollZoom: false,
  modeBarButtons: [["zoom3d", "tableRotation", "resetCameraDefault3d"]],
};
const QUIET_MILLISECONDS = 400; // without a key or new markup, before plotly replaces a still
const RETRY_MILLISECONDS = 1000; // plotly cannot load while the server restarts

// The page's first picture does not wait for plotly, which loads when a chart comes near.
// Without an address, the page holds plotly already. Resolves to whether it is there.
function plotlyLoaded(address) {
  if (!address) return Promise.resolve(true);
  window.tnvizPlotly ??= new Promise((resolve) => {
    const script = document.createElement("script");
    script.src = new URL(address, document.baseURI).href;
    script.onload = () => resolve(true);
    script.onerror = () => {
      window.tnvizPlotly = null; // so that the next chart tries again
      script.remove();
      resolve(false);
    };
    document.head.append(script);
  });
  return window.tnvizPlotly;
}

// Watches the charts of new markup, and hands them the plots that the old markup had.
function showCharts(root, oldPlots) {
  if (!root.nearing) makeChartObservers(root);
  noteActivity();
  root.nearing.disconnect();
  root.resizing.disconnect();
  for (const chart of root.querySelectorAll(".chart")) {
    if (oldPlots.length) chart.querySelector(".plot").replaceWith(oldPlots.shift());
    chart.classList.toggle("outdated", prefersStill(root, chart));
    // A drag is meant to zoom, which takes plotly.
    chart.onpointermove = ({ buttons }) => buttons && drawWhenLoaded(root, chart);
    chart.addEventListener("focusin", () => drawWhenLoaded(root, chart));
    followPointerInStill(root, chart);
    root.nearing.observe(chart);
    root.resizing.observe(chart);
  }
  for (const plot of oldPlots) window.Plotly?.purge(plot);
  markHiddenSeries(root);
}

// Tells whether a chart's new still should stand in for its old plot, which is slower to redraw.
// A still knows of no zoom and no hidden series.
function prefersStill(root, chart) {
  const plot = chart.querySelector(".plot");
  if (!plot.state || !chart.querySelector(".still")) return false;
  const isUnchanged = plot.state.startsWith(chart.querySelector("script").textContent);
  return !isUnchanged && !zoomedAxesOf(plot).length && !root.hiddenSeries.size;
}

function zoomedAxesOf(plot) {
  return ["xaxis", "yaxis"].filter((name) => plot.layout?.[name]?.autorange === false);
}

function noteActivity() {
  window.tnvizLastActivity = performance.now();
}

function makeChartObservers(root) {
  // A key on a control announces new markup, which plotly's drawing would hold up.
  addEventListener("keydown", noteActivity, true);
  const onNearing = (entries) => {
    for (const { target, isIntersecting } of entries) {
      target.isNear = isIntersecting;
      requestDraw(root, target);
    }
  };
  const margins = { rootMargin: "200px", scrollMargin: "200px" };
  root.nearing = new IntersectionObserver(onNearing, margins);
  root.resizing = new ResizeObserver((entries) => {
    for (const { target } of entries) requestDraw(root, target);
  });
  // Paper does not scroll, so print needs the charts that have not come near yet.
  addEventListener("beforeprint", () => {
    if (!window.Plotly) return;
    for (const chart of root.querySelectorAll(".chart")) drawChart(root, chart);
  });
}

// Draws after the next frame, so that the figures without charts are painted first.
// A chart that shows its still waits until the page is quiet, since plotly would hold up the rest.
function requestDraw(root, chart) {
  if (!chart.isNear || chart.isRequested) return;
  chart.isRequested = true;
  const draw = () => {
    const wait = window.tnvizLastActivity + QUIET_MILLISECONDS - performance.now();
    const showsStill = chart.querySelector(".still")?.getClientRects().length;
    if (wait > 0 && showsStill && !root.hiddenSeries.size) setTimeout(draw, wait);
    else drawWhenLoaded(root, chart);
  };
  requestAnimationFrame(() => setTimeout(draw));
}

async function drawWhenLoaded(root, chart) {
  const isLoaded = await plotlyLoaded(root.options.plotly);
  chart.isRequested = false;
  if (isLoaded) drawChart(root, chart);
  else if (chart.isConnected) setTimeout(() => requestDraw(root, chart), RETRY_MILLISECONDS);
}

// Draws a chart, unless its data, size, zoom and hidden series are as they were.
function drawChart(root, chart) {
  const plot = chart.querySelector(".plot");
  if (!chart.isConnected || !plot?.clientWidth) return;
  const source = chart.querySelector("script").textContent;
  const zoomedAxes = zoomedAxesOf(plot);
  chart.classList.remove("outdated");
  const size = [plot.clientWidth, plot.clientHeight];
  const state = [source, ...size, zoomedAxes, ...root.hiddenSeries].join();
  if (plot.state === state) return;
  plot.state = state;
  adoptPlotlyStyles(root.getRootNode());

  const { data, layout } = JSON.parse(source);
  [layout.width, layout.height] = size;
  // A plot that changes between 2-D and 3-D would forget its camera.
  if (plot.layout && Boolean(plot.layout.scene) !== Boolean(layout.scene)) Plotly.purge(plot);
  for (const trace of data) {
    trace.visible = !root.hiddenSeries.has(trace.legendgroup);
    if (trace.type === "scattergl" && !hasWebGl()) trace.type = "scatter";
  }
  completeLayout(root, layout, zoomedAxes);
  const isNew = !plot.on; // plotly adds that method
  Plotly.react(plot, data, layout, layout.scene ? SCENE_OPTIONS : FLAT_CHART_OPTIONS);
  if (isNew) {
    plot.on("plotly_relayout", () => requestDraw(root, plot.parentElement));
    followPointerInPlot(root, plot);
  }
}

// Adds to a layout what only the browser knows.
function completeLayout(root, layout, zoomedAxes) {
  const family = getComputedStyle(root).fontFamily;
  layout.font = { family, size: 12, color: "#8a8f9a" };
  layout.hoverlabel = { font: { family, size: 13 }, align: "left" };
  // The zoom lasts while this stays the same. A title's brackets hold numbers that change.
  const titles = [layout.xaxis, layout.yaxis].map((axis) => axis?.title.text.split("(")[0]);
  layout.uirevision = [root.options.subject, ...titles].join();
  for (const name of zoomedAxes) {
    const axis = layout[name];
    if (axis?.tickformat) {
      axis.tickmode = "auto";
      axis.nticks = 6;
    }
  }
  if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false; // a finger scrolls the page
}

function hasWebGl() {
  window.tnvizHasWebGl ??= Boolean(document.createElement("canvas").getContext("webgl"));
  return window.tnvizHasWebGl;
}

// One click hides a series or brings it back. Two show it alone, or all again.
function toggleSeries(root, name, isSecondClick) {
  const hidden = root.hiddenSeries;
  if (hidden.has(name)) hidden.delete(name);
  else hidden.add(name);
  if (isSecondClick) {
    const buttons = [...root.querySelectorAll("[data-series]")];
    const others = buttons.map((button) => button.dataset.series).filter((other) => other !== name);
    const wasAlone = others.every((other) => hidden.has(other));
    root.hiddenSeries = new Set(wasAlone ? [] : others);
  }
  markHiddenSeries(root);
  for (const chart of root.querySelectorAll(".chart")) requestDraw(root, chart);
}

function markHiddenSeries(root) {
  for (const button of root.querySelectorAll("[data-series]")) {
    button.ariaPressed = !root.hiddenSeries.has(button.dataset.series);
  }
}

// Copies plotly's styles into a component, which those of the document do not reach.
function adoptPlotlyStyles(scope) {
  if (scope === document || scope.adoptedStyleSheets.length) return;
  const rules = [...document.getElementById("plotly.js-style-global").sheet.cssRules];
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(rules.map((rule) => rule.cssText).join(""));
  scope.adoptedStyleSheets = [sheet];
}

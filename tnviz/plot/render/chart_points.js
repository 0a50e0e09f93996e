// What a chart's points do: a hint and a preview under the pointer, and a pick on a click.
const MAX_HOVER_DISTANCE = 20; // pixels

function followPointerInPlot(root, plot) {
  // New markup moves the plot into another chart, so its parent is looked up each time.
  const hidePreview = () => showPreview(plot.parentElement);
  const pickFirst = (points) => {
    const value = points.map((point) => valueOfPoint(point, "picks")).find(Number.isInteger);
    if (value !== undefined) pickValue(root, value);
  };
  plot.on("plotly_beforehover", (event) => hoverNearestDot(plot, event));
  // `plot.nearest` is undefined where plotly hovers by itself, and null if no dot is near.
  plot.on("plotly_click", ({ points }) => {
    if (plot.nearest === undefined) pickFirst(points);
  });
  plot.onclick = ({ target }) => {
    if (target.matches(".nsewdrag") && plot.nearest) pickFirst([plot.nearest]);
  };
  plot.onpointermove = (event) => {
    plot.pointer = event;
  };
  plot.on("plotly_hover", ({ points }) => {
    showPreview(plot.parentElement, valueOfPoint(points[0], "previews"), plot.pointer);
  });
  plot.on("plotly_unhover", hidePreview);
  plot.onpointerleave = hidePreview;
}

// Hovers over the dot whose centre is nearest. Where dots overlap, plotly would take the top one.
// Returns whether plotly should hover by itself.
function hoverNearestDot(plot, event) {
  if (plot.layout.hovermode !== "closest" || !plot.data.some(hasActiveDots)) return true;
  const dot = nearestDot(plot, event);
  if (dot) {
    plot.nearest = { data: plot.data[dot.curveNumber], pointNumber: dot.pointNumber };
    Plotly.Fx.hover(plot, [dot]);
    showPreview(plot.parentElement, valueOfPoint(plot.nearest, "previews"), event);
  } else {
    plot.nearest = null;
    Plotly.Fx.unhover(plot);
    showPreview(plot.parentElement);
  }
  return false;
}

function hasActiveDots({ visible, meta, type = "scatter" }) {
  return visible && type === "scatter" && (meta.picks.length > 0 || meta.previews.length > 0);
}

function nearestDot(plot, { target, clientX, clientY }) {
  const { xaxis, yaxis } = plot._fullLayout;
  const { left, top } = target.getBoundingClientRect();
  let nearest = null;
  let shortest = MAX_HOVER_DISTANCE;
  for (const [curveNumber, trace] of plot.data.entries()) {
    if (!hasActiveDots(trace)) continue;
    for (const pointNumber of trace.x.keys()) {
      const across = left + xaxis.d2p(trace.x[pointNumber]) - clientX;
      const down = top + yaxis.d2p(trace.y[pointNumber]) - clientY;
      const distance = Math.hypot(across, down);
      if (distance < shortest) {
        nearest = { curveNumber, pointNumber };
        shortest = distance;
      }
    }
  }
  return nearest;
}

// Looks up a point in its trace's "picks" or "previews". A heatmap's point has a row and a column.
function valueOfPoint({ data, pointNumber }, name) {
  const values = data.meta?.[name];
  if (!Array.isArray(pointNumber)) return values?.[pointNumber];
  const [row, column] = pointNumber;
  return values?.[row]?.[column];
}

// Shows the thumbnail of that number at the pointer. Without a number, it hides the thumbnail.
function showPreview(chart, number, pointer) {
  const preview = chart.querySelector(".preview");
  if (!preview) return;
  preview.hidden = number === undefined;
  if (preview.hidden) return;
  if (pointer) {
    const { left, top } = chart.getBoundingClientRect();
    preview.style.left = `${pointer.clientX - left}px`;
    preview.style.top = `${pointer.clientY - top}px`;
  }
  const [columns, rows] = preview.dataset.grid.split(",").map(Number);
  const across = (100 * (number % columns)) / Math.max(columns - 1, 1);
  const down = (100 * Math.floor(number / columns)) / Math.max(rows - 1, 1);
  preview.style.backgroundSize = `${100 * columns}% ${100 * rows}%`;
  preview.style.backgroundPosition = `${across}% ${down}%`;
}

// The keyboard moves among hidden buttons, and plotly shows the point that each stands for.
function hoverPointOf(button, isOn) {
  const plot = button.closest(".chart").querySelector(".plot");
  if (!plot.data) return;
  if (isOn) Plotly.Fx.hover(plot, [JSON.parse(button.dataset.point)]);
  else Plotly.Fx.unhover(plot);
}

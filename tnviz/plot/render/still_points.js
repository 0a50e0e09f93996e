// Lets a chart's still answer a hover and a click, while plotly is loading.

function followPointerInStill(root, chart) {
  const still = chart.querySelector(".still");
  if (!still) return;
  let figure;
  const pointAt = (event) => {
    figure ??= JSON.parse(chart.querySelector("script").textContent);
    return pointInStill(root, figure, still.getBoundingClientRect(), event);
  };
  still.onpointermove = (event) => showStillHint(still, pointAt(event)?.hint, event);
  still.onpointerleave = () => showStillHint(still);
  still.onclick = (event) => {
    const value = pointAt(event)?.pick;
    if (Number.isInteger(value)) pickValue(root, value);
  };
}

// Gives the hint and the pick of the cell under the pointer, or else of the nearest point.
function pointInStill(root, { data, layout }, box, { clientX, clientY }) {
  const across = (clientX - box.left) / box.width;
  const down = (clientY - box.top) / box.height;
  const heatmaps = data.filter(({ type }) => type === "heatmap");
  for (const { hovertext, meta } of heatmaps.filter((heatmap) => heatmap.hovertext)) {
    const share = layout.yaxis.autorange === "reversed" ? down : 1 - down;
    const row = Math.floor(hovertext.length * share);
    const column = Math.floor(across * hovertext[0].length);
    const hint = hovertext[row]?.[column];
    if (hint) return { hint, pick: meta?.picks[row][column] };
  }
  if (heatmaps.length) return null;
  let nearest = null;
  let shortest = MAX_HOVER_DISTANCE;
  for (const trace of data) {
    if (trace.hoverinfo === "skip" || root.hiddenSeries.has(trace.legendgroup)) continue;
    for (const [index, x] of trace.x.entries()) {
      const y = trace.y[index];
      if (x === null || y === null) continue;
      const right = (shareAlong(layout.xaxis, x) - across) * box.width;
      const up = (shareAlong(layout.yaxis, y) - 1 + down) * box.height;
      if (Math.hypot(right, up) < shortest) {
        shortest = Math.hypot(right, up);
        const hint = trace.text?.[index] ?? `${trace.name}<br>${x}: ${Number(y.toPrecision(3))}`;
        nearest = { hint, pick: trace.meta.picks[index] };
      }
    }
  }
  return nearest;
}

function shareAlong({ type, autorangeoptions: { minallowed, maxallowed } }, value) {
  return ((type === "log" ? Math.log10(value) : value) - minallowed) / (maxallowed - minallowed);
}

// Without a hint, it hides the last one. A hint is escaped text, with <br> between its lines.
function showStillHint(still, hint, pointer) {
  still.querySelector(".hint")?.remove();
  if (!hint) return;
  const label = Object.assign(document.createElement("div"), { className: "hint" });
  const lines = hint.replaceAll("<br>", "\n");
  label.textContent = lines.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
  still.append(label);
  const { left, top, width } = still.getBoundingClientRect();
  const beside = Math.min(pointer.clientX - left + 10, width - label.offsetWidth);
  label.style.left = `${beside}px`;
  label.style.top = `${Math.max(pointer.clientY - top - label.offsetHeight - 8, 0)}px`;
}

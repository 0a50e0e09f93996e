// Lets a visitor paint holes with a mouse, a finger or the keyboard.
const WAIT = 3000; // milliseconds until strokes that the server lacks are sent again
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const listed = (text) => text.split("_").filter(Boolean);
const clamp = (value, count) => Math.max(0, Math.min(count - 1, value));

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".painter");
  const svg = root.querySelector("svg");
  // `unsent` holds finished strokes that the server's picture does not show yet.
  const state = (root.state ??= { unsent: [], points: null, brush: [data.rows >> 1, data.columns >> 1] });
  const known = listed(data.strokes);
  const arrived = state.unsent.findLastIndex((stroke) => known.includes(stroke));
  state.unsent = state.unsent.slice(arrived + 1);

  root.style.width = `${data.width}px`;
  root.style.height = `${data.height}px`;
  root.querySelector("img").src = data.source;
  svg.setAttribute("viewBox", `-0.5 -0.5 ${data.columns} ${data.rows}`);

  const current = () => [data.plane, data.radius, ...state.points.flat()].join(".");

  function draw() {
    const strokes = state.points ? [...state.unsent, current()] : state.unsent;
    const paths = strokes.map((stroke) => {
      const [, radius, ...numbers] = stroke.split(".").map(Number);
      const corners = numbers.flatMap((row, index) => (index % 2 ? [] : `${numbers[index + 1]} ${row}`));
      const path = document.createElementNS(svg.namespaceURI, "path");
      path.setAttribute("d", `M${corners[0]} L${corners.join(" ")}`);
      path.setAttribute("stroke-width", 2 * radius + 1);
      return path;
    });
    svg.querySelector(".pending").replaceChildren(...paths);
    const brush = svg.querySelector(".brush");
    brush.setAttribute("cy", state.brush[0]);
    brush.setAttribute("cx", state.brush[1]);
    brush.setAttribute("r", data.radius + 0.5);
  }

  function send() {
    clearTimeout(state.timer);
    if (!state.unsent.length || !root.isConnected) return;
    const strokes = [...known, ...state.unsent].join("_");
    const isTooLong = strokes.length > data.maxLength;
    parentElement.querySelector(".notice").textContent = isTooLong ? "The page's link has no room for more strokes. Undo some." : "";
    if (isTooLong) {
      state.unsent = [];
      return;
    }
    setStateValue("painted", { strokes, time: Date.now() });
    state.timer = setTimeout(() => state.send(), WAIT);
  }
  state.send = send;

  function moveTo(row, column) {
    state.brush = [clamp(row, data.rows), clamp(column, data.columns)];
    const last = state.points?.at(-1);
    const distance = last && Math.hypot(last[0] - state.brush[0], last[1] - state.brush[1]);
    // Points that are closer than this would only lengthen the link.
    if (distance >= Math.max(2, data.radius)) state.points.push(state.brush);
    draw();
  }

  function putDown() {
    state.points = [state.brush];
    draw();
  }

  function lift() {
    if (!state.points) return;
    if (String(state.points.at(-1)) !== String(state.brush)) state.points.push(state.brush);
    if (!known.includes(current())) state.unsent.push(current());
    state.points = null;
    send();
    draw();
  }

  function follow({ clientX, clientY }) {
    const box = root.getBoundingClientRect();
    const row = Math.floor(((clientY - box.top) / box.height) * data.rows);
    moveTo(row, Math.floor(((clientX - box.left) / box.width) * data.columns));
  }

  root.onpointerdown = (event) => {
    if (event.button !== 0) return;
    root.setPointerCapture(event.pointerId);
    lift();
    follow(event);
    putDown();
  };
  root.onpointermove = follow;
  root.onpointerup = root.onpointercancel = root.onblur = lift;
  root.onkeydown = (event) => {
    const move = MOVES[event.key];
    const step = Math.max(1, Math.round(Math.max(data.rows, data.columns) / 40));
    if (move) moveTo(state.brush[0] + step * move[0], state.brush[1] + step * move[1]);
    else if (event.key === " " || event.key === "Enter") (state.points ? lift : putDown)();
    else return;
    event.preventDefault();
  };
  draw();
}

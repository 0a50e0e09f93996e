// Every frame is in the page already: a change only hides and shows, with no call to the server.
export default function ({ data, parentElement }) {
  const old = parentElement.querySelector(".board");
  if (old?.markup === data.markup) return;
  old?.remove();
  const root = parentElement.appendChild(document.createElement("div"));
  root.className = "board";
  root.innerHTML = root.markup = data.markup;

  const slider = root.querySelector("input");
  const steps = slider.dataset.steps.split(",");
  const [step, item] = data.start.map(([, value]) => String(value));
  const current = { step, item };

  const show = () => {
    for (const frame of root.querySelectorAll("[data-step], [data-item]")) {
      const { step = current.step, item = current.item } = frame.dataset;
      frame.toggleAttribute("hidden", step !== current.step || item !== current.item);
    }
    for (const button of root.querySelectorAll("[data-pick]")) {
      button.setAttribute("aria-pressed", button.dataset.pick === current.item);
    }
    slider.setAttribute("aria-valuetext", current.step);
  };
  const remember = () => {
    const address = new URL(location);
    const values = Object.values(current);
    data.start.forEach(([name], at) => address.searchParams.set(name, values[at]));
    history.replaceState(history.state, "", address);
  };

  slider.value = steps.indexOf(current.step);
  const follow = () => {
    current.step = steps[slider.value];
    show();
  };
  const play = (at) => {
    slider.value = at;
    follow();
    if (at < steps.length - 1 && root.isConnected) root.timer = setTimeout(play, 220, at + 1);
    else if (root.isConnected) remember();
  };
  slider.oninput = () => {
    clearTimeout(root.timer);
    follow();
  };
  slider.onchange = remember;
  root.onclick = (event) => {
    if (event.target.closest(".play")) {
      clearTimeout(root.timer);
      play(0);
    }
    const button = event.target.closest("[data-pick]");
    if (!button) return;
    current.item = button.dataset.pick;
    show();
    remember();
  };
  show();
}

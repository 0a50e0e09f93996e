// Every frame is in the page already: a change only hides and shows, with no call to the server.
export default function ({ data, parentElement }) {
  if (parentElement.querySelector(".board")) return;
  const root = parentElement.appendChild(document.createElement("div"));
  root.className = "board";
  root.innerHTML = data.markup;

  const slider = root.querySelector("input");
  const steps = slider.dataset.steps.split(",");
  const current = { step: String(data.step), item: String(data.item) };

  const show = () => {
    for (const frame of root.querySelectorAll("[data-step], [data-item]")) {
      const { step = current.step, item = current.item } = frame.dataset;
      frame.hidden = step !== current.step || item !== current.item;
    }
    for (const button of root.querySelectorAll("[data-pick]")) {
      button.setAttribute("aria-pressed", button.dataset.pick === current.item);
    }
    slider.setAttribute("aria-valuetext", current.step);
  };
  const remember = () => {
    const address = new URL(location);
    for (const [name, value] of Object.entries(current)) address.searchParams.set(name, value);
    history.replaceState(history.state, "", address);
  };

  slider.value = steps.indexOf(current.step);
  slider.oninput = () => {
    current.step = steps[slider.value];
    show();
  };
  slider.onchange = remember;
  root.onclick = (event) => {
    const button = event.target.closest("[data-pick]");
    if (!button) return;
    current.item = button.dataset.pick;
    show();
    remember();
  };
  show();
}

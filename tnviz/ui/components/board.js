// Runs again whenever Python sends new data.
export default function ({ data, parentElement, setTriggerValue }) {
  const root =
    parentElement.querySelector(".board") ?? parentElement.appendChild(document.createElement("div"));
  root.className = "board";

  // Left alone when only the mark moves, so that the keyboard's focus stays.
  if (root.markup !== data.markup) root.innerHTML = root.markup = data.markup;

  const mark = (value) => {
    for (const button of root.querySelectorAll("[data-pick]")) {
      button.setAttribute("aria-pressed", Number(button.dataset.pick) === value);
    }
  };
  if (data.picked !== null) mark(data.picked);

  root.onclick = (event) => {
    const button = event.target.closest("[data-pick]");
    if (!button) return;
    mark(Number(button.dataset.pick));
    setTriggerValue("pick", Number(button.dataset.pick));
  };
}

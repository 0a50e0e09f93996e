// A class's pictures, each of which a click removes.
export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".shots");
  const buttons = new Map([...root.children].map((button) => [button.value, button]));
  const wanted = data.map(({ id, source, hint }) => {
    let button = buttons.get(id);
    if (!button) {
      button = Object.assign(document.createElement("button"), { value: id });
      button.append(Object.assign(document.createElement("img"), { src: source, alt: "", draggable: false }));
    }
    return Object.assign(button, { title: hint, ariaLabel: hint });
  });
  for (const button of buttons.values()) if (!wanted.includes(button)) button.remove();
  wanted.forEach((button, index) => root.children[index] === button || root.insertBefore(button, root.children[index] ?? null));

  root.onclick = ({ target, detail }) => {
    const button = target.closest("button");
    // By the second click of a double click, the next picture may have moved under the pointer.
    if (!button || detail > 1) return;
    button.classList.add("leaving");
    const ids = [...root.querySelectorAll(".leaving")].map((each) => each.value);
    setStateValue("removed", { ids, time: Date.now() });
  };
}

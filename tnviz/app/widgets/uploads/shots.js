// A class's pictures, each of which a click removes.
const WAIT = 4000; // milliseconds until a removal that the server lacks is sent again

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

  const send = () => {
    clearTimeout(root.timer);
    const ids = [...root.querySelectorAll(".leaving")].map((each) => each.value);
    if (!ids.length || !root.isConnected) return;
    setStateValue("removed", { ids, time: Date.now() });
    root.timer = setTimeout(send, WAIT);
  };
  root.onclick = ({ target, detail }) => {
    const button = target.closest("button");
    // By the second click of a double click, the next picture may have moved under the pointer.
    if (!button || detail > 1) return;
    button.classList.add("leaving");
    send();
  };
}


// Follows course/progress.js, and shows one of its parts in Streamlit.
export default function ({ data, parentElement, setTriggerValue }) {
  let isEnded = false;
  const update = () => {
    const text = new TextDecoder().decode(data);
    const root = parentElement.querySelector(".course") ?? parentElement.appendChild(document.createElement("div"));
    root.go = (name) => setTriggerValue("lesson", name);
    if (root.text === text) return;
    root.text = text;
    const given = JSON.parse(text);
    new Progress(root, given, given.current && ((name) => root.go(name)));
    // A new lesson takes the focus, as a new page would.
    const focus = () => Object.assign(document.querySelector("h1") ?? root, { tabIndex: -1 }).focus({ preventScroll: true });
    if (given.part === "bar" && root.lesson && root.lesson !== given.current) requestAnimationFrame(focus);
    root.lesson = given.current;
  };
  // An outdated call can come after the latest, as in figure.js.
  const afterMicrotasks = (count) => queueMicrotask(() => (count ? afterMicrotasks(count - 1) : isEnded || update()));
  afterMicrotasks(20);
  return () => (isEnded = true);
}

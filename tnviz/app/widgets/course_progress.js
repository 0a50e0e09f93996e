// Shows a part of course/progress.js in Streamlit.
export default function ({ data, parentElement, setTriggerValue }) {
  return updateUnlessOutdated(() => {
    const root = elementOfClass(parentElement, "course");
    // The part outlasts this call, so it must find the latest call's trigger.
    root.openLesson = (name) => setTriggerValue("lesson", name);
    const text = new TextDecoder().decode(data);
    if (root.text === text) return;
    root.text = text;
    const given = JSON.parse(text);
    const openLesson = given.current ? (name) => root.openLesson(name) : undefined;
    new Progress(root, given, openLesson);
    const hasChangedLesson = root.lesson && root.lesson !== given.current;
    if (given.part === "bar" && hasChangedLesson) requestAnimationFrame(() => focusTitle(root));
    root.lesson = given.current;
  });
}

// Gives the focus to a new lesson's title, as a new page would.
function focusTitle(root) {
  const title = document.querySelector("h1") ?? root;
  title.tabIndex = -1;
  title.focus({ preventScroll: true });
}

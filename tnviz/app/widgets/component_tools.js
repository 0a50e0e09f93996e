// What the app's components share. `components.component_script` puts it before their own code.
const MICROTASKS_TO_WAIT = 20;

// Runs `update` unless Streamlit ends the call first, and gives the function that ends it.
// While a script loads, an outdated call can come after the latest. Streamlit ends that one within
// a few microtasks. A timer would wait for them too, but also for React's next render.
function updateUnlessOutdated(update) {
  let isEnded = false;
  const afterMicrotasks = (count) => {
    queueMicrotask(() => {
      if (count > 0) afterMicrotasks(count - 1);
      else if (!isEnded) update();
    });
  };
  afterMicrotasks(MICROTASKS_TO_WAIT);
  return () => {
    isEnded = true;
  };
}

// Gives the component's element of that class, and makes it on the first call.
function elementOfClass(parentElement, className) {
  let element = parentElement.querySelector(`.${className}`);
  if (!element) {
    element = document.createElement("div");
    element.className = className;
    parentElement.append(element);
  }
  return element;
}

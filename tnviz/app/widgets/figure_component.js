// Shows a figure in Streamlit. The data holds the options on one line, and then the markup.
export default function ({ data, parentElement, setTriggerValue, setStateValue }) {
  return updateUnlessOutdated(() => {
    const text = new TextDecoder().decode(data);
    const lineEnd = text.indexOf("\n");
    showFigure(elementOfClass(parentElement, "html-figure"), {
      ...JSON.parse(text.slice(0, lineEnd)),
      markup: text.slice(lineEnd + 1),
      onPick: (value) => setTriggerValue("pick", value),
      onFrame: (values) => setStateValue("frame", { values, time: Date.now() }),
    });
  });
}

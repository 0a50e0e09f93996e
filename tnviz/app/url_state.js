const UPLOADS = "tnviz uploads";

export default function ({ data, setStateValue }) {
  let storage;
  try {
    storage = sessionStorage;
  } catch {} // a browser that blocks it loses its uploads at a reload, and nothing else

  // A new session knows nothing of this tab's last one, so it is told what to take over.
  if (window.tnvizSession !== data.session) {
    const query = window.tnvizSession ? location.search : null;
    const uploads = storage?.getItem(UPLOADS);
    window.tnvizSession = data.session;
    if (uploads || query !== null) {
      document.body.classList.add("resuming");
      return setStateValue("tab", { uploads, query, session: data.session });
    }
  }
  document.body.classList.remove("resuming");
  if (data.uploads) storage?.setItem(UPLOADS, data.uploads);

  const address = new URL(location);
  if (["lesson", "view"].some((name) => address.searchParams.get(name) !== (data.parameters[name] ?? null) && (name === "lesson" || /analyse$/.test(address.pathname)))) {
    document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0); // a new lesson or step starts at its top
  }
  const forStreamlit = [...address.searchParams].filter(([name]) => name.startsWith("embed"));
  address.search = new URLSearchParams([...Object.entries(data.parameters), ...forStreamlit]);
  // Replaces the current step of the history, so that Back leaves the page in one press.
  history.replaceState(history.state, "", address);
  dispatchEvent(new Event("tnviz-address"));
}

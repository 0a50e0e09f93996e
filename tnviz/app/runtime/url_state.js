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

  // Back within a page: the server is told of the old address, and until then must not change it.
  window.tnvizGoBack = () => {
    if (location.pathname !== window.tnvizPath) return;
    window.tnvizBack = Date.now();
    setStateValue("tab", { query: location.search, session: data.session, back: window.tnvizBack });
  };
  if (!window.tnvizPath) addEventListener("popstate", () => window.tnvizGoBack());
  const isNewPage = window.tnvizPath !== location.pathname;
  if (!isNewPage && window.tnvizBack && window.tnvizBack !== data.back) return;
  window.tnvizPath = location.pathname;
  window.tnvizBack = null;

  // A lesson, or a step of an analysis, is a step of the history. No other change is.
  const address = new URL(location);
  const step = data.parameters[data.step] ?? null;
  const isNewStep = !isNewPage && data.step && address.searchParams.get(data.step) !== step;
  if (isNewStep) document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
  const forStreamlit = [...address.searchParams].filter(([name]) => name.startsWith("embed"));
  address.search = new URLSearchParams([...Object.entries(data.parameters), ...forStreamlit]);
  if (isNewStep) history.pushState(history.state, "", address);
  else history.replaceState(history.state, "", address);
  dispatchEvent(new Event("tnviz-address"));
}

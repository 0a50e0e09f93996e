// Replaces the current step of the history, so that Back leaves the page in one press.
export default function ({ data }) {
  const address = new URL(location);
  if (address.searchParams.get("lesson") !== (data.parameters.lesson ?? null)) {
    document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0); // a new lesson starts at its top
  }
  const forStreamlit = [...address.searchParams].filter(([name]) => name.startsWith("embed"));
  address.search = new URLSearchParams([...Object.entries(data.parameters), ...forStreamlit]);
  history.replaceState(history.state, "", address);
}

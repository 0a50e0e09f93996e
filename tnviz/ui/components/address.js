// Replaces the current step of the history, so that Back leaves the page in one press.
export default function ({ data }) {
  const address = new URL(location);
  const forStreamlit = [...address.searchParams].filter(([name]) => name.startsWith("embed"));
  address.search = new URLSearchParams([...Object.entries(data.parameters), ...forStreamlit]);
  history.replaceState(history.state, "", address);
}

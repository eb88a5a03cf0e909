// The link that a visitor came by is respelt in place. Streamlit would add a step, and Back would not leave the page.

{
  const address = new URL(location.href);
  const embedding = [...address.searchParams].filter(([name]) => /^embed(_options)?$/i.test(name));
  address.search = document.currentScript.dataset.query;
  for (const pair of embedding) address.searchParams.append(...pair);
  // Unless Streamlit has written a newer address meanwhile: its steps have a state.
  if (history.state === null || !location.search) history.replaceState(null, "", address);
}

// Python has taken its settings from the address that a rerun reported. If a newer address was on its way here at the
// time, as after a cut connection, that report was out of date, and one more rerun makes a true one.

{
  const spelt = (query) => {
    const pairs = [...new URLSearchParams(query)].filter(([name]) => !/^embed(_options)?$/i.test(name));
    return JSON.stringify(pairs.sort());
  };
  if (spelt(location.search) !== spelt(document.currentScript.dataset.query)) window.rerun?.();
}

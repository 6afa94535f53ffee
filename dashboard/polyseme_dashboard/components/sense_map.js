// A click on the map opens its word. The zoom goes into the URL with no history entry, so that Back returns to it.
if (!window.polysemeMap) {
  window.polysemeMap = true;
  const recordZoom = ({ xaxis, yaxis }) => {
    const url = new URL(location.href);
    if (xaxis.autorange && yaxis.autorange) url.searchParams.delete("zoom");
    else url.searchParams.set("zoom", [...xaxis.range, ...yaxis.range].map((end) => end.toFixed(4)).join("_"));
    history.replaceState({}, "", url);
  };
  const openWord = ({ points: [point] }) => {
    const url = new URL(document.querySelector("[data-word-page]").dataset.wordPage, location.href);
    url.search = new URLSearchParams([["word", point.customdata], ...url.searchParams]);
    window.polysemeOpen(url.href);
  };
  const watched = new WeakSet();
  document.addEventListener("pointerdown", (event) => {
    const plot = event.target.closest?.(".st-key-figure-map-of-senses .js-plotly-plot");
    if (!plot || watched.has(plot)) return;
    watched.add(plot);
    plot.on("plotly_relayout", () => plot.isConnected && recordZoom(plot.layout));
    plot.on("plotly_click", openWord);
  }, true);
}

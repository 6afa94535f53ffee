// Streamlit opens every link in a new tab, which is a new visit. Links to our own pages go through the history instead.
if (!window.polysemeOpen) {
  window.polysemeOpen = (url) => {
    history.pushState({}, "", url);
    window.dispatchEvent(new PopStateEvent("popstate"));
    document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
  };

  const open = (event, url) => {
    event.preventDefault();
    event.stopPropagation();
    window.polysemeOpen(url);
  };

  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="./"]');
    if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) open(event, link.href);
  }, true);

  // The server cannot tell Enter from a pause in typing.
  document.addEventListener("keydown", (event) => {
    const search = event.target.closest('[class*="st-key-word-search-"]');
    if (!search || event.key !== "Enter" || event.isComposing || !event.target.value?.trim()) return;
    const kept = [...new URLSearchParams(location.search)].filter(([key]) => ["model", "alignment"].includes(key));
    const query = new URLSearchParams([["word", event.target.value.trim()], ...kept]);
    open(event, `./${search.className.match(/st-key-word-search-(\w+)/)[1]}?${query}`);
  }, true);
}

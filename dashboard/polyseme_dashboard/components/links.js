// Streamlit opens every link in a new tab, which is a new visit. Links to our own pages go through the history instead.
if (!window.polysemeLinks) {
  window.polysemeLinks = true;
  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="./"]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    history.pushState({}, "", link.href);
    window.dispatchEvent(new PopStateEvent("popstate"));
    document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
  }, true);
}

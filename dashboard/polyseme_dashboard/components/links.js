// Every way from one view to another makes one history entry. Streamlit's own links make several, or open a new visit.
if (!window.polysemeOpen) {
  const TOP_BAR = '[data-testid="stTopNavLink"], [data-testid="stTopNavDropdownLink"], [data-testid="stSidebarNavLink"]';
  const LONGEST_WAIT = 1500;
  const LONGEST_DRAWING = 20000;
  const ROOM_ABOVE_A_LIST = 120;
  const main = () => document.querySelector('[data-testid="stMain"]');
  let editedAt = null;

  // Leaving a field sends its text to the server, which puts it in the URL. The view is left only after that.
  const editArrived = async () => {
    const until = performance.now() + LONGEST_WAIT;
    while (editedAt === location.href && performance.now() < until) await new Promise((go) => setTimeout(go, 20));
    editedAt = null;
  };
  document.addEventListener("input", (event) => {
    if (event.target.closest('[class*="st-key-url-"]:not(:has([role="tablist"]))')) editedAt = location.href;
  }, true);
  window.addEventListener("popstate", () => { editedAt = null; });

  // Tab selects a field's text, so that typing replaces it. That still holds if the server refills the field meanwhile.
  document.addEventListener("focusin", ({ target: field }) => {
    if (!field.matches?.('[class*="st-key-url-"] [data-testid="stTextInput"] input')) return;
    const refills = new MutationObserver(() => field.select());
    refills.observe(field, { attributeFilter: ["value"] });
    for (const type of ["beforeinput", "blur"]) field.addEventListener(type, () => refills.disconnect(), { once: true });
  });

  // When the answer for a page arrives after it was left, as with Back twice, Streamlit would put that page back.
  const push = history.pushState.bind(history);
  history.pushState = (state, title, address) => {
    if (new URL(address, location.href).pathname === location.pathname) push(state, title, address);
  };

  // A link to a section of a word's page leads past the cards once it is drawn, and to its marked row if it has one.
  const showSection = async (address) => {
    for (let waited = 0; waited < LONGEST_DRAWING && location.href === address; waited += 50) {
      await new Promise((go) => setTimeout(go, 50));
      const drawn = document.querySelector('[data-test-script-state="notRunning"] .st-key-sections');
      if (drawn && waited > 100 && !drawn.querySelector('[data-testid="stSkeleton"]')) {
        drawn.querySelector('[role="tab"][aria-selected="true"]')?.scrollIntoView({ inline: "center" });
        drawn.scrollIntoView();
        return drawn.querySelector(".ps-marked")?.scrollIntoView({ block: "nearest" });
      }
    }
  };
  if (new URLSearchParams(location.search).has("section")) showSection(location.href);

  // A list's next page is read from its top, and so is the tour's next step.
  document.addEventListener("click", (event) => {
    const pages = event.target.closest('[data-testid="stPagination"] button')?.closest(".stElementContainer");
    const top = pages?.previousElementSibling?.getBoundingClientRect().top;
    if (top < ROOM_ABOVE_A_LIST) main().scrollBy(0, top - ROOM_ABOVE_A_LIST);
    if (event.target.closest(".st-key-tour-steps button")) main().scrollTo(0, 0);
  });

  window.polysemeOpen = async (address, stay = false) => {
    await editArrived();
    const url = new URL(address, location.href);
    const samePage = url.pathname === location.pathname;
    if (!url.search) url.search = "";
    if (url.href !== location.href) push({}, "", url);
    window.dispatchEvent(new PopStateEvent("popstate"));
    if (stay) return;
    const toSection = url.searchParams.has("section");
    if (!(toSection && samePage)) main()?.scrollTo(0, 0);
    if (toSection) showSection(url.href);
  };

  const open = (event, address) => {
    event.preventDefault();
    event.stopPropagation();
    window.polysemeOpen(address, Boolean(event.target.closest(".ps-stay")));
  };

  // The visitor's model, alignment and kind of sense.
  const carried = () => document.querySelector("[data-polyseme-carried]")?.dataset.polysemeCarried ?? "";

  const wordAddress = (page, word) => `./${page}?${new URLSearchParams([["word", word], ...new URLSearchParams(carried())])}`;

  // Some pages open as they were left.
  const queryFor = (link) => {
    const left = JSON.parse(document.querySelector("[data-polyseme-left]")?.dataset.polysemeLeft ?? "{}");
    return [left[link.pathname.split("/").pop()], carried()].filter(Boolean).join("&");
  };

  // Early enough for "Open in a new tab" and "Copy link" too.
  for (const type of ["pointerdown", "focusin", "click"]) {
    document.addEventListener(type, (event) => {
      const link = event.target.closest?.(TOP_BAR);
      if (link) link.search = queryFor(link);
    }, true);
  }

  document.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (event.target.closest('[data-testid="stLogoLink"]')) return open(event, `./?${carried()}`);
    const link = event.target.closest(`a[href^="./"], ${TOP_BAR}`);
    if (!link) return;
    open(event, link.href);
    // Streamlit does not hear the click, so its menus are closed for it.
    if (link.dataset.testid === "stTopNavDropdownLink") {
      link.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape", bubbles: true }));
    } else if (link.dataset.testid === "stSidebarNavLink") {
      document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
    }
  }, true);

  // The server cannot tell Enter from a pause in typing.
  document.addEventListener("keydown", (event) => {
    const search = event.target.closest?.('[class*="st-key-word-search-"]');
    if (!search || event.key !== "Enter" || event.isComposing || !event.target.value?.trim()) return;
    open(event, wordAddress(search.className.match(/st-key-word-search-(\w+)/)[1], event.target.value.trim()));
  }, true);

  // A click on the map opens its word. The zoom goes into the URL with no history entry, so that Back returns to it.
  const recordZoom = ({ xaxis, yaxis }) => {
    const url = new URL(location.href);
    if (xaxis.autorange && yaxis.autorange) url.searchParams.delete("zoom");
    else url.searchParams.set("zoom", [...xaxis.range, ...yaxis.range].map((end) => end.toFixed(4)).join("_"));
    history.replaceState({}, "", url);
  };
  const watchedMaps = new WeakSet();
  document.addEventListener("pointerdown", (event) => {
    const plot = event.target.closest?.(".st-key-figure-map-of-senses .js-plotly-plot");
    if (!plot || watchedMaps.has(plot)) return;
    watchedMaps.add(plot);
    plot.on("plotly_relayout", () => plot.isConnected && recordZoom(plot.layout));
    plot.on("plotly_click", ({ points: [point] }) => window.polysemeOpen(wordAddress("word", point.customdata)));
  }, true);
}

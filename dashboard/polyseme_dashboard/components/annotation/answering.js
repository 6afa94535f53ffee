// A key that is held down, or pressed twice, would otherwise answer a line that nobody has read.
if (!window.polysemeAnswering) {
  const DOUBLE_PRESS = 250;
  let last = { key: null, time: 0 };
  const line = () => document.querySelector(".ps-asked [data-line]")?.dataset.line;
  const stop = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  window.polysemeAnswering = true;
  window.addEventListener("keydown", (event) => {
    if (!line() || event.key.length > 1 || event.ctrlKey || event.metaKey || event.target.closest?.("input, textarea")) return;
    const again = event.key === last.key && event.timeStamp - last.time < DOUBLE_PRESS;
    // Streamlit's keys would go on working behind a dialog.
    if (event.repeat || again || (event.key !== " " && document.querySelector('[role="dialog"]'))) return stop(event);
    last = { key: event.key, time: event.timeStamp };
  }, true);
  // Otherwise, the next answer's key would be typed into the field.
  window.addEventListener("keyup", (event) => {
    if (line() && event.key === "Enter" && event.target.matches?.("input")) event.target.blur();
  });
  // A long paragraph scrolls in its box, and opens at the word.
  new MutationObserver(() => {
    const mark = document.querySelector(".ps-asked mark:not([data-seen])");
    if (!mark) return;
    const box = mark.closest("p");
    mark.dataset.seen = "";
    box.scrollTop += mark.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 2;
  }).observe(document.body, { childList: true, subtree: true });
  window.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest?.(".st-key-answers button")) stop(event);
  }, true);
}

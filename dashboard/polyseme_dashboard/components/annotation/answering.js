// Keeps every answer on the line that was read, and shows the next line without waiting for the server.
if (!window.polysemeAnswering) {
  const DOUBLE_PRESS = 250;
  const LONGEST_WAIT = 5000;
  const TOGGLE = 'input[type="checkbox"], input[type="radio"]';
  const TYPED_INTO = `input:not(${TOGGLE}), textarea`;
  let last = { key: null, time: 0 };
  const asked = () => document.querySelector(".ps-asked [data-turns]");
  const waiting = () => asked()?.hasAttribute("data-answered");
  const buttonFor = (key, among) =>
    [...document.querySelectorAll(`${among} button kbd`)].find((own) => own.textContent === key.toUpperCase())?.closest("button");
  const stop = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  // A long paragraph scrolls in its box, and opens at the word.
  const centreWord = () => {
    const mark = asked()?.querySelector(`[data-${waiting() ? "next" : "line"}] mark:not([data-seen])`);
    if (!mark) return;
    const box = mark.closest("p");
    mark.dataset.seen = "";
    box.scrollTop += mark.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 2;
  };
  // The server's reply replaces the element. Until then the buttons hold the old line, so no key or click reaches them.
  const showNext = () => {
    const lines = asked();
    lines.dataset.answered = "";
    setTimeout(() => delete lines.dataset.answered, LONGEST_WAIT);
    centreWord();
  };
  window.polysemeAnswering = true;
  window.addEventListener("keydown", (event) => {
    if (!asked() || event.key.length > 1 || event.ctrlKey || event.metaKey || event.target.closest?.(TYPED_INTO)) return;
    // A key that is held down, or pressed twice, would otherwise answer a line that nobody has read.
    const again = event.repeat || (event.key === last.key && event.timeStamp - last.time < DOUBLE_PRESS);
    // Streamlit's keys would go on working behind a dialog.
    if (again || waiting() || (event.key !== " " && document.querySelector('[role="dialog"]'))) return stop(event);
    last = { key: event.key, time: event.timeStamp };
    if (event.shiftKey || event.altKey) return;
    // Streamlit takes a toggle that has the focus for a field that is being typed into, and ignores its keys.
    const button = event.target.matches?.(TOGGLE) && buttonFor(event.key, ":is(.st-key-answers, .st-key-turning)");
    if (button) {
      stop(event);
      button.click();
    } else if (buttonFor(event.key, ".st-key-answers")) showNext();
  }, true);
  window.addEventListener("click", (event) => {
    // A menu keeps the focus after a choice, and would take the next answer's key for a search.
    if (asked() && event.target.closest?.('[role="option"]')) setTimeout(() => document.activeElement?.blur(), 50);
    if (!event.target.closest?.(".st-key-answers button, .st-key-turning button")) return;
    if (event.detail > 1 || waiting()) stop(event);
    else if (event.target.closest(".st-key-answers")) showNext();
  }, true);
  // Otherwise, the next answer's key would be typed into the field.
  window.addEventListener("keyup", (event) => {
    if (asked() && event.key === "Enter" && event.target.matches?.("input")) event.target.blur();
  });
  new MutationObserver(centreWord).observe(document.body, { childList: true, subtree: true });
}

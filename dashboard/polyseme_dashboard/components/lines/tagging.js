const MOST_SENT = 50;

export default function ({ data, setStateValue }) {
  const listener = (event) => {
    const button = event.target.closest?.(".ps-tags button");
    // The second half of a double click may fall on another line, if the first has changed the list.
    if (!button || event.detail > 1) return;
    const click = { ...data, id: `${Date.now()}-${Math.random()}`, code: button.parentElement.dataset.code, answer: button.dataset.answer };
    window.polysemeClicks = [...(window.polysemeClicks ?? []), click].slice(-MOST_SENT);
    setStateValue("clicks", window.polysemeClicks);
  };
  document.removeEventListener("click", window.polysemeTagging);
  document.addEventListener("click", (window.polysemeTagging = listener));
}

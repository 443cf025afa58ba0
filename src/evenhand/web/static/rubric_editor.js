// Keeps the advice in step with the text, and warns before unsaved work is left behind.

const PAUSE = 600;
const form = document.querySelector("[data-editor]");
let unsaved = form.hasAttribute("data-unsaved");
let pause;
let asked = 0;

async function refreshAdvice() {
  const mine = ++asked;
  const body = new URLSearchParams(new FormData(form));
  try {
    const answer = await fetch(form.action, { method: "POST", body, headers: { Accept: "text/html" } });
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    const [shown, fresh] = [form, page].map((one) => one.querySelector("[data-advice]"));
    if (fresh && mine === asked && fresh.innerHTML !== shown.innerHTML) shown.replaceChildren(...fresh.childNodes);
  } catch {
    // Advice can wait until the server is back.
  }
}

form.addEventListener("input", () => {
  unsaved = true;
  clearTimeout(pause);
  pause = setTimeout(refreshAdvice, PAUSE);
});
const rescale = form.querySelector("[data-rescale]");
if (rescale) {
  // Arrow keys change a closed list at each press, so those who use them press the button.
  let byKeys = false;
  form.elements.scale.addEventListener("keydown", () => (byKeys = true));
  form.elements.scale.addEventListener("pointerdown", () => (byKeys = false));
  form.elements.scale.addEventListener("change", () => byKeys || form.requestSubmit(rescale));
}
form.addEventListener("keydown", (event) => {
  // Enter would press the form's first button, which removes a theme.
  if (event.key === "Enter" && !event.isComposing && event.target.matches("input, select")) event.preventDefault();
});
form.addEventListener("submit", () => (unsaved = false));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

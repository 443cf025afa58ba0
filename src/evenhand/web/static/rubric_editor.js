// Keeps the advice in step with the text, and keeps unsaved work from being lost.

const PAUSE = 600;
const form = document.querySelector("[data-editor]");
let unsaved = form.hasAttribute("data-unsaved");
let pause;
let asked = 0;

const entries = () => new URLSearchParams(new FormData(form));

// Without a button's `step`, the server saves nothing and draws the editor as it would then be.
async function drawn(body) {
  const answer = await fetch(form.action, { method: "POST", body });
  return new DOMParser().parseFromString(await answer.text(), "text/html");
}

// The draft stays with this entry of the history, so that Back and Reload find it.
const keepDraft = () => history.replaceState({ draft: entries().toString() }, "");

async function restoreDraft(draft) {
  const fresh = (await drawn(new URLSearchParams(draft))).querySelector("[data-editor]");
  if (!fresh) return;
  form.replaceChildren(...fresh.childNodes);
  unsaved = true;
}

if (history.state?.draft) restoreDraft(history.state.draft);
else if (unsaved) keepDraft();

async function refreshAdvice() {
  const mine = ++asked;
  keepDraft();
  try {
    const page = await drawn(entries());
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
// Arrow keys change a closed list at each press, so those who use them press the button.
let byKeys = false;
form.addEventListener("keydown", () => (byKeys = true));
form.addEventListener("pointerdown", () => (byKeys = false));
form.addEventListener("change", (event) => {
  const rescale = form.querySelector("[data-rescale]");
  if (rescale && event.target.name === "scale" && !byKeys) form.requestSubmit(rescale);
});
form.addEventListener("keydown", (event) => {
  // Enter would press the form's first button, which removes a theme.
  if (event.key === "Enter" && !event.isComposing && event.target.matches("input, select")) event.preventDefault();
});
form.addEventListener("submit", () => {
  keepDraft();
  unsaved = false;
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

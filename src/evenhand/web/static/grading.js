// Grading by keyboard, saved as one goes. Without this, the form saves on Next and Back.

const PAUSE_BEFORE_SAVING = 1500;
const PAUSE_WITHIN_TEN = 1000;
const form = document.querySelector("[data-grading]");
if (form) enhance(form);

function enhance(form) {
  const part = (name) => form.querySelector(`[data-${name}]`);
  const criteria = [...form.querySelectorAll("[data-criterion]")];
  const typedIn = (criterion) => ({
    grade: criterion.querySelector(".scale :checked")?.value,
    reason: criterion.querySelector("textarea").value.trim(),
    mark: criterion.querySelector(".marks :checked")?.value,
  });
  const entered = () => JSON.stringify(criteria.map(typedIn));
  const fill = (fields) => Object.entries(fields).forEach(([name, value]) => (form.elements[name].value = value));
  let saved = entered();
  let saving = Promise.resolve(true);
  let newer, pause;

  function refuse(message, stale = false) {
    part("state").textContent = "Not saved";
    part("refusal").querySelector("p").textContent = message;
    part("refusal").hidden = false;
    part("stale").hidden = !stale;
    return false;
  }

  async function send() {
    const sent = entered();
    if (sent === saved) return true;
    const body = new URLSearchParams(new FormData(form));
    let answer, result;
    try {
      answer = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json" } });
      result = await answer.json();
    } catch {
      return refuse("The server did not answer. What you entered is still here: try again in a moment.");
    }
    newer = result.fields;
    if (!answer.ok) return refuse(result.error, Boolean(newer));
    saved = sent;
    countMore(Object.keys(newer).filter((name) => name.startsWith("last_seen") && !body.get(name)).length);
    fill(newer);
    part("refusal").hidden = true;
    part("state").textContent = result.state;
    return true;
  }

  // One at a time, since each save names the one before it.
  function save() {
    clearTimeout(pause);
    return (saving = saving.then(send));
  }

  // What is typed from here on was meant for a page that has not arrived, so it must not land here.
  async function leave(address) {
    const focused = document.activeElement;
    form.inert = true;
    if (await save()) return location.assign(address);
    form.inert = false;
    focused.focus();
  }

  function saveIfGraded() {
    const typed = criteria.map(typedIn);
    if (typed.some((one) => one.grade) && typed.every((one) => one.grade || !one.reason)) save();
  }

  form.addEventListener("change", saveIfGraded);
  form.addEventListener("input", () => {
    if (entered() !== saved) part("state").textContent = "";
    clearTimeout(pause);
    pause = setTimeout(saveIfGraded, PAUSE_BEFORE_SAVING);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    leave(event.submitter.value);
  });
  part("keep").addEventListener("click", () => {
    saved = entered();
    location.reload();
  });
  part("replace").addEventListener("click", () => {
    fill(newer);
    save();
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link || entered() === saved || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    leave(link.href);
  });
  // The person has come back to this page, or has stopped the next one from loading.
  const stay = () => (form.inert = false);
  addEventListener("pageshow", stay);
  window.navigation?.addEventListener("navigateerror", stay);
  addEventListener("beforeunload", (event) => entered() !== saved && event.preventDefault());
  listenToKeys(form, criteria);
}

function countMore(count) {
  const bar = document.querySelector(".tally progress");
  if (!bar) return;
  bar.value += count;
  document.querySelector(".tally b").textContent = bar.value.toLocaleString("en");
}

// A grade goes to the criterion that waits, and a reason or a mark to the one last graded.
function listenToKeys(form, criteria) {
  const control = (within, key) => within.querySelector(`[data-key~="${key}"]`);
  let waiting, touched, lastOne;

  function waitAt(criterion) {
    waiting = criterion;
    for (const one of criteria) one.toggleAttribute("data-waiting", one === waiting);
  }

  waitAt((touched = criteria.find((one) => !one.querySelector(".scale :checked")) ?? criteria[0]));
  form.addEventListener("click", (event) => {
    if (!event.target.matches(".scale input")) return;
    touched = event.target.closest("[data-criterion]");
    waitAt(criteria[(criteria.indexOf(touched) + 1) % criteria.length]);
  });

  document.addEventListener("keydown", (event) => {
    // Enter also ends the choice of a Chinese or Japanese word.
    if (form.inert || event.isComposing || event.keyCode === 229 || event.altKey) return;
    const enter = event.key === "Enter" && !event.shiftKey;
    if (!enter && (event.ctrlKey || event.metaKey)) return;
    if (event.key === "Escape") return event.target.blur();
    if (event.target.closest(enter ? "a, button, summary" : "textarea")) return;
    // On a layout without Latin letters, a key goes by its place on the keyboard.
    const typed = /^[a-z0-9]$/i.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "");
    const key = enter ? "n" : typed.toLowerCase();
    const ten = key === "0" && event.timeStamp - lastOne < PAUSE_WITHIN_TEN && control(touched, "10");
    const found =
      ten ||
      control(waiting.querySelector(".scale"), key) ||
      ("rgb".includes(key) && control(touched, key)) ||
      control(form.querySelector("[data-moves]"), key);
    lastOne = key === "1" ? event.timeStamp : undefined;
    if (!found) return;
    event.preventDefault();
    if (event.repeat) return;
    if (found.matches("textarea")) found.focus();
    else if (found.matches(".marks :checked")) touched.querySelector(".marks input").click();
    else found.click();
    if (found.matches(".scale input") && criteria.length > 1) waiting.scrollIntoView({ block: "nearest" });
  });
}

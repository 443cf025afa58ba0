// What every page may use. The pages work without it, apart from staying up to date.

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  if (!event.defaultPrevented) keepTyped(event.target);
});

// A form's texts last until the next page, which hands them back if it cannot show the form again.
function keepTyped(form) {
  const fields = [...form.querySelectorAll("textarea")].filter((field) => field.value.trim());
  try {
    sessionStorage.typed = JSON.stringify(fields.map((field) => [field.labels[0]?.textContent ?? "", field.value]));
  } catch {
    // Storage is full or switched off. The form is sent all the same.
  }
}

function takeTyped() {
  try {
    const typed = JSON.parse(sessionStorage.typed ?? "[]");
    delete sessionStorage.typed;
    return typed;
  } catch {
    return [];
  }
}

const [typed, handedBack] = [takeTyped(), document.querySelector("[data-typed]")];
for (const [number, [label, text]] of handedBack ? typed.entries() : []) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const [field, id] = [make("div", { className: "field" }), `typed-${number}`];
  field.append(
    make("label", { htmlFor: id, textContent: label }),
    make("textarea", { id, value: text, readOnly: true, rows: 4, dir: "auto" }),
  );
  handedBack.append(field);
  handedBack.hidden = false;
}

// This page answers a form. Reloading it, or coming back to it, must not send the form again.
if (document.body.dataset.cameFrom) history.replaceState(null, "", document.body.dataset.cameFrom);

const localTime = new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "short" });
const localZone = new Intl.DateTimeFormat(undefined, { timeZoneName: "short" });
for (const time of document.querySelectorAll("time[datetime]")) {
  const moment = new Date(time.dateTime);
  const zone = localZone.formatToParts(moment).find((part) => part.type === "timeZoneName");
  time.textContent = `${localTime.format(moment)} ${zone.value}`;
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  await navigator.clipboard.writeText(button.dataset.copy);
  button.textContent = "Copied";
});

async function keepLive(region) {
  try {
    const answer = await fetch(location.href, { headers: { Accept: "text/html" } });
    if (answer.status < 500) {
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      const fresh = page.querySelector("[data-live]");
      if (!fresh) return location.reload();
      if (fresh.innerHTML !== region.innerHTML) region.replaceChildren(...fresh.childNodes);
    }
  } catch {
    // The server may be restarting; the next try finds out.
  }
  setTimeout(keepLive, 1000, region);
}

const live = document.querySelector("[data-live]");
if (live) setTimeout(keepLive, 500, live);

// The passing grades on offer are those of the chosen rubric's scale.
for (const grades of document.querySelectorAll("[data-for-rubrics]")) {
  const { rubric, passing_grade: choices } = grades.form.elements;
  const follow = () => {
    grades.hidden = grades.disabled = !JSON.parse(grades.dataset.forRubrics).includes(rubric.value);
    if (grades.hidden && grades.querySelector(":checked")) choices[0].checked = true;
  };
  rubric.addEventListener("change", follow);
  follow();
}

// A form's cost follows its choices: the page is asked for again, with them in its address.
for (const cost of document.querySelectorAll("form [data-cost]")) {
  const form = cost.closest("form");
  let asking;
  const workOut = async () => {
    asking?.abort();
    asking = new AbortController();
    cost.textContent = "Working it out…";
    try {
      const choices = new URLSearchParams([...new FormData(form), ["cost", "yes"]]);
      const answer = await fetch(`${location.pathname}?${choices}`, { signal: asking.signal });
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      cost.replaceChildren(...page.querySelector("[data-cost]").childNodes);
    } catch (fault) {
      if (fault.name !== "AbortError") cost.textContent = "It could not be worked out.";
    }
  };
  // Not for the limit: the text would move the button from under the click that left that field.
  form.addEventListener("change", (event) => event.target.name !== "max_cost" && workOut());
  if ("due" in cost.dataset) workOut();
}

// A table that does not fit, as on a phone, becomes a list of labelled values.
function fit(table) {
  table.classList.remove("listed");
  const spills = table.offsetWidth > table.parentElement.clientWidth + 1 || table.getBoundingClientRect().right > innerWidth;
  const squeezed = (cell) => cell.offsetWidth && cell.offsetWidth < 100 && cell.innerText.length > 30;
  if (!spills && ![...(table.tBodies[0]?.rows[0]?.cells ?? [])].some(squeezed)) return;
  const headings = [...(table.tHead?.rows[table.tHead.rows.length - 1].cells ?? [])];
  for (const cell of table.querySelectorAll("tbody td")) {
    const heading = headings[cell.cellIndex];
    if (cell.cellIndex && heading && !heading.querySelector(".unseen")) cell.dataset.label = heading.innerText;
  }
  table.classList.add("listed");
}

const fitTables = () => document.querySelectorAll("table:not(.prose *)").forEach(fit);
fitTables();
addEventListener("resize", fitTables);
addEventListener("toggle", fitTables, true);

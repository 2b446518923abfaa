// Keyboard shortcuts, and saving a draft while it is typed. Every page works without this file.

const SAVE_AFTER_MS = 1500;
const all = (selector) => [...document.querySelectorAll(selector)];

function moveBy(step) {
  const links = all("[data-rumour] a.claim");
  const at = links.findIndex((link) => link.closest("li").contains(document.activeElement));
  links[Math.max(0, Math.min(links.length - 1, at + step))]?.focus();
}

// A shortcut acts on the ticked rumours, or else on the one that has the focus.
function press(key) {
  const row = document.activeElement.closest("[data-rumour]");
  const tick = row?.querySelector("[name=rumour]");
  const target = all("[data-key]").find((one) => one.dataset.key === key);
  if (key === "j" || key === "k") moveBy(key === "j" ? 1 : -1);
  else if (key === "x") tick?.click();
  else if (!target) return false;
  else if (target.matches("input, textarea")) {
    target.closest("details")?.setAttribute("open", "");
    if (tick && target.form.id === "triage" && !all("[name=rumour]:checked").length) tick.click();
    target.focus();
  } else if (target.form?.id === "triage") {
    if (tick && !all("[name=rumour]:checked").length) tick.click();
    if (!new FormData(target.form).has("rumour")) return true;
    if (row) sessionStorage.setItem("row", all("[data-rumour]").indexOf(row));
    target.click();
  } else {
    target.focus();
    target.click();
  }
  return true;
}

function listenForShortcuts(wanted) {
  wanted.closest("details").hidden = false;
  wanted.checked = !localStorage.getItem("no-shortcuts");
  wanted.addEventListener("change", () => localStorage.setItem("no-shortcuts", wanted.checked ? "" : "1"));
  document.addEventListener("keydown", (event) => {
    const typing = event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
    if (typing && event.key === "Escape") event.target.blur();
    if (typing || !wanted.checked || event.ctrlKey || event.metaKey || event.altKey) return;
    // A Sinhala layout types no Latin letters, so there the key's place counts.
    const key = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace("Key", "");
    if (press(key.toLowerCase())) event.preventDefault();
  });
  // Triage goes on from the same place in the list.
  const links = all("[data-rumour] a.claim");
  if (sessionStorage.getItem("row")) links[Math.min(sessionStorage.getItem("row"), links.length - 1)]?.focus();
  sessionStorage.removeItem("row");
}

function saveWhileTyping(button) {
  const status = document.querySelector("#autosave");
  let timer = null;
  async function save() {
    clearTimeout(timer);
    timer = null;
    const body = new URLSearchParams([...new FormData(button.form), ["autosave", "1"]]);
    const keepalive = body.toString().length < 60000; // A browser refuses more for a page that is closing.
    const response = await fetch(button.formAction, { method: "POST", body, keepalive }).catch(() => null);
    status.textContent = response?.status === 204 ? status.dataset.saved : status.dataset.failed;
  }
  button.form.addEventListener("input", () => {
    status.textContent = "";
    clearTimeout(timer);
    timer = setTimeout(save, SAVE_AFTER_MS);
  });
  // Most buttons store the form's text themselves. Any other way of leaving the page would lose the last words.
  button.form.addEventListener("submit", (event) => {
    if (timer && event.submitter?.matches("[data-stores-nothing]")) save();
    clearTimeout(timer);
    timer = null;
  });
  window.addEventListener("beforeunload", () => timer && save());
  document.addEventListener("visibilitychange", () => timer && save());
}

all("#shortcuts").forEach(listenForShortcuts);
all("#save-draft").forEach(saveWhileTyping);

// The page's own words. It holds every language's, so that a change needs no reload and no connection.
import { byId, element } from "./elements.js";

const root = document.documentElement;
const WORDS = JSON.parse(root.dataset.words);
const BROWSER_LANGUAGE = root.lang;

export const say = (name) => WORDS[root.lang][name];

export function translate() {
  root.lang = localStorage.language ?? BROWSER_LANGUAGE;
  for (const one of document.querySelectorAll("[data-say]")) one.textContent = say(one.dataset.say);
  for (const one of document.querySelectorAll("[data-label]")) one.ariaLabel = one.title = say(one.dataset.label);
  byId("text").placeholder = say("placeholder");
  for (const one of byId("languages").elements) one.ariaPressed = one.lang === (localStorage.language ?? "");
}

/** Sets the language of every tab. Anything but a language's code, such as "auto", leaves it to the browser. */
export function chooseLanguage(code) {
  if (code in WORDS) localStorage.language = code;
  else delete localStorage.language;
  translate();
}

/** Shows the named sentence above the text box. */
export function warn(name) {
  Object.assign(byId("problem"), { hidden: false, textContent: say(name) }).dataset.say = name;
}

byId("languages").lastElementChild.before(
  ...Object.entries(WORDS).map(([lang, { name }]) => element("button", { lang, value: `/language ${lang}` }, name)),
);
addEventListener("storage", translate);
translate();

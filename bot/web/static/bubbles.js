// Draws the conversation. A bubble is made once, so that focus and a screen reader's place survive a change.
import { byId, element } from "./elements.js";
import { isUnsent } from "./history.js";
import { say } from "./words.js";

const QUOTED_CHARACTERS = 200;
const log = byId("log");
const bubbles = new Map();

const isToCheck = (entry) => entry.kind === "mine" && !entry.text.startsWith("/");

function span({ text, bold, url }) {
  const words = bold ? element("strong", {}, text) : text;
  return url ? element("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, words) : words;
}

const contents = {
  mine: ({ text, label, names }) => {
    const unsent = element("small", {}, say("unsent"));
    unsent.dataset.say = "unsent";
    return [[names, label ?? text].filter(Boolean).join("\n"), unsent];
  },
  text: ({ id, paragraphs, buttons, answers }, entries) => {
    const original = entries.find((entry) => entry.id === answers && isToCheck(entry));
    return [
      ...(original ? [element("blockquote", {}, (original.text || original.names).slice(0, QUOTED_CHARACTERS))] : []),
      ...paragraphs.map((lines) => element("p", {}, ...lines.flatMap((line) => ["\n", ...line.map(span)]).slice(1))),
      ...buttons.map(({ label, sends }) => element("button", { name: id, value: sends }, label)),
    ];
  },
  report: ({ pdf, filename, caption, media_type = "application/pdf" }) => {
    const file = new Blob([Uint8Array.from(atob(pdf), (byte) => byte.charCodeAt(0))], { type: media_type });
    const href = URL.createObjectURL(file);
    const shown = media_type === "image/png" ? element("img", { src: href, alt: say("card") }) : `📄 ${filename}`;
    return [element("a", { href, download: filename }, shown), `\n${caption}`];
  },
};

function add(entry, entries) {
  const properties = { className: entry.kind, ...(entry.language && { lang: entry.language }) };
  bubbles.set(entry.id, log.appendChild(element("article", properties, ...contents[entry.kind](entry, entries))));
}

function remove(id) {
  for (const link of bubbles.get(id).querySelectorAll("a[download]")) URL.revokeObjectURL(link.href);
  bubbles.get(id).remove();
  bubbles.delete(id);
}

/** Of a reply's buttons that send the same command, as the languages do, only the latest counts as pressed. */
function markPressed(entries) {
  const latest = new Map(entries.filter((one) => one.under).map((one) => [one.under + one.text.split(" ")[0], one.text]));
  for (const button of log.querySelectorAll("button")) {
    button.ariaPressed = latest.get(button.name + button.value.split(" ")[0]) === button.value;
  }
}

export function draw(entries) {
  const seen = entries.filter((entry) => !entry.unseen);
  const added = seen.filter((entry) => !bubbles.has(entry.id));
  for (const id of bubbles.keys()) if (!seen.some((entry) => entry.id === id)) remove(id);
  for (const entry of added) add(entry, entries);
  for (const entry of seen) bubbles.get(entry.id).classList.toggle("unsent", isUnsent(entry));
  markPressed(entries);
  byId("examples").hidden = entries.some(isToCheck);
  if (!added.length) return;
  // A long verdict is read from its top, and the PDF that follows must not push that out of sight.
  const last = log.lastElementChild;
  (last.matches(".report:not(:has(img))") ? (last.previousElementSibling ?? last) : last).scrollIntoView({ block: "start" });
}

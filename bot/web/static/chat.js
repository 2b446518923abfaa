// What the user does, and what the server answers, as changes to the history.
import { attachedFiles, detachAll } from "./attachments.js";
import { draw } from "./bubbles.js";
import { connect, sendUnsent } from "./connection.js";
import { byId } from "./elements.js";
import { change, newId, onChange, read } from "./history.js";
import { chooseLanguage, warn } from "./words.js";

const TYPING_LASTS_MS = 5000;
const [form, box, typing] = ["form", "text", "typing"].map(byId);
/** The ids of the replies that came over this tab's socket. */
const received = new Set();
/** Replies that the browser had no room for. They are shown all the same, until the tab closes. */
let unsaved = [];
let typingTimer;

const redraw = async () => draw([...(await read()), ...unsaved]);

/** A button's message is shown as its `label`, and `under` is the id of the reply that the button belongs to. */
const mine = (text, more) => ({ kind: "mine", id: newId(), text: text.toWellFormed(), attached: [], stored: false, ...more });

/** Resolves to whether the message was saved, and so will be sent. */
async function send(text, more) {
  byId("problem").hidden = true;
  try {
    await change((entries) => [...entries, mine(text, more)]);
  } catch {
    warn("no_room");
    return false;
  }
  sendUnsent();
  return true;
}

/** Every open tab gets each reply, and the first to get it saves it. */
function withReply(entries, reply) {
  const isSaved = entries.some((entry) => entry.id === reply.id);
  let kept = entries;
  if (reply.erases && isSaved) {
    // This tab lagged, and may have put back what another had erased.
    kept = entries.filter((entry) => !received.has(entry.id));
  } else if (reply.erases) {
    const asked = entries.findIndex((entry) => entry.id === reply.answers);
    kept = entries.slice(asked + 1).filter((entry) => entry.kind === "mine");
  }
  received.add(reply.id);
  return isSaved ? kept : [...kept, reply];
}

function receive(frame) {
  if (frame.kind === "stored") {
    return change((entries) => entries.map((one) => (one.id === frame.id ? { ...one, stored: true, attached: [] } : one)));
  }
  clearTimeout(typingTimer);
  typing.hidden = frame.kind !== "typing";
  if (!typing.hidden) return (typingTimer = setTimeout(() => (typing.hidden = true), TYPING_LASTS_MS));
  if (frame.erases) unsaved = [];
  if (frame.chooses) chooseLanguage(frame.chooses);
  change((entries) => withReply(entries, frame)).catch(() => {
    unsaved.push(frame);
    warn("no_room");
    redraw();
  });
}

form.onsubmit = async (event) => {
  event.preventDefault();
  const [text, files] = [box.value.trim(), attachedFiles()];
  box.focus();
  // A text that is too long stays in the box, to be shortened.
  if ([...text].length > Number(box.dataset.limit)) return warn("too_long");
  if (!text && !files.length) return;
  form.reset();
  detachAll();
  const attached = (await Promise.allSettled(files)).flatMap((copy) => copy.value ?? []);
  if (!(await send(text, { attached, names: attached.map((file) => `📎 ${file.name}`).join("\n") }))) box.value ||= text;
};

box.onkeydown = (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    form.requestSubmit();
  }
};

// `detail` counts clicks: it is 0 for the keyboard, and 2 for the second half of a double click.
byId("log").onclick = ({ target, detail }) => {
  if (target.matches("button") && detail < 2) send(target.value, { label: target.textContent, under: target.name });
};

byId("examples").onclick = ({ target, detail }) => {
  if (target.matches("button") && detail < 2) send(target.textContent);
  if (!detail) box.focus();
};

byId("open-menu").onclick = () => byId("menu").showModal();

byId("menu").onsubmit = ({ submitter }) => {
  const [command, argument] = submitter.value.split(" ");
  if (command === "/language") chooseLanguage(argument);
  if (command) send(submitter.value, { label: submitter.textContent });
};

byId("ask-to-erase").onclick = () => {
  byId("menu").close();
  byId("erasing").showModal();
};

// At once, even with no connection. The server's part follows when it can.
byId("erase").onclick = async () => {
  unsaved = [];
  form.reset();
  detachAll();
  await change(() => [mine("/forget", { label: byId("ask-to-erase").textContent })]);
  sendUnsent();
};

onChange(redraw);
// Earlier releases kept the history in the tab.
const ofThisTab = JSON.parse(sessionStorage.history ?? "[]").map((entry) => ({ id: newId(), ...entry }));
delete sessionStorage.history;
change((entries) => {
  const all = [...entries, ...ofThisTab];
  return all.length ? all : [mine("/start", { unseen: true })];
}).catch(() => warn("no_room"));
connect(receive);

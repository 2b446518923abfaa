// The socket to the server, and the sending of whatever in the history is still unsent.
import { byId } from "./elements.js";
import { isUnsent, newId, read } from "./history.js";

const RECONNECT_MS = 1000;
const chat = (localStorage.chat ??= newId());
let socket, transmitted;
let sending = Promise.resolve();

// A file that the server refused is still named, so that the reply can say so.
async function upload({ bytes, type }) {
  const answer = await fetch("/chat/files", { method: "POST", body: bytes });
  return { reference: answer.ok ? await answer.text() : "", media_type: type || "application/octet-stream" };
}

async function transmitUnsent() {
  const [over, done] = [socket, transmitted];
  while (over.readyState === WebSocket.OPEN) {
    const entry = (await read()).find((one) => isUnsent(one) && !done.has(one.id));
    if (!entry) return;
    const files = entry.files ?? (await Promise.all(entry.attached.map(upload)));
    over.send(JSON.stringify({ id: entry.id, text: entry.text, files }));
    done.add(entry.id);
  }
}

/** In order, and again after reconnecting if an upload fails. The server ignores a message that comes twice. */
export function sendUnsent() {
  sending = sending.then(transmitUnsent).catch(() => socket.close());
}

export function connect(receive) {
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/chat/socket/${chat}`);
  transmitted = new Set();
  socket.onopen = () => {
    byId("offline").hidden = true;
    sendUnsent();
  };
  socket.onmessage = (event) => receive(JSON.parse(event.data));
  socket.onclose = () => {
    byId("offline").hidden = false;
    setTimeout(connect, RECONNECT_MS, receive);
  };
}

// The conversation, kept in this browser's IndexedDB and shared by its tabs. The server keeps none.
// An entry is a reply as the server sent it, or the user's message: `kind` "mine", `stored` once the server has it.
const ENTRIES_KEPT = 300;

const everyTab = new BroadcastChannel("history");
const database = new Promise((resolve, reject) => {
  const opening = indexedDB.open("chat");
  opening.onupgradeneeded = () => opening.result.createObjectStore("history", { keyPath: "place", autoIncrement: true });
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => reject(opening.error);
});

export const newId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

export const isUnsent = (entry) => entry.stored === false;

/** Calls `listener` after each change. A channel does not hear itself, so this tab listens on a second one. */
export const onChange = (listener) => (new BroadcastChannel(everyTab.name).onmessage = listener);

export const read = () => transact("readonly", () => {});

/** Replaces the entries with those that `edit` returns, atomically. To alter an entry, return a copy of it. */
export async function change(edit) {
  await transact("readwrite", (before, store) => {
    const after = edit(before).filter((entry, index, all) => all.length - index <= ENTRIES_KEPT || isUnsent(entry));
    for (const entry of before) if (!after.includes(entry)) store.delete(entry.place);
    for (const entry of after) if (!before.includes(entry)) store.put(entry);
  });
  everyTab.postMessage(null);
}

async function transact(mode, work) {
  const transaction = (await database).transaction("history", mode);
  const reading = transaction.objectStore("history").getAll();
  reading.onsuccess = () => work(reading.result, reading.source);
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(reading.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

// The files that will go with the next message: picked, pasted or dropped.
import { byId, element } from "./elements.js";
import { say, warn } from "./words.js";

const [picker, list, box] = ["files", "attached", "text"].map(byId);
/** Each row of the list, and the promise of its file. */
const attached = new Map();

function attach(files) {
  byId("problem").hidden = true;
  for (const file of files) {
    if (file.size > Number(picker.dataset.bytes)) warn("too_large");
    else if (attached.size >= Number(picker.dataset.files)) warn("too_many");
    else add(file);
  }
  box.focus();
}

function add(file) {
  const preview = element("img", { alt: "", src: URL.createObjectURL(file), onerror: () => (preview.hidden = true) });
  const button = element("button", { ariaLabel: say("remove"), title: say("remove") }, "✕");
  const row = list.appendChild(element("li", {}, preview, element("span", { title: file.name }, file.name), button));
  button.dataset.label = "remove";
  button.onclick = () => {
    remove(row);
    box.focus();
  };
  // Copied now, since the file may be gone by the time that it can be sent.
  const copying = file.arrayBuffer().then((bytes) => ({ name: file.name, type: file.type, bytes }));
  attached.set(row, copying);
  copying.catch(() => {
    remove(row);
    warn("unreadable");
  });
}

function remove(row) {
  URL.revokeObjectURL(row.querySelector("img").src);
  row.remove();
  attached.delete(row);
}

export const attachedFiles = () => [...attached.values()];

export const detachAll = () => [...attached.keys()].forEach(remove);

byId("attach").onclick = () => picker.click();

picker.onchange = () => {
  attach([...picker.files]);
  // Or picking the same file again would be no change.
  picker.value = "";
};

// Any text that comes with the files is pasted as usual.
document.onpaste = ({ clipboardData }) => {
  if (clipboardData.files.length) attach(clipboardData.files);
};

document.ondragover = document.ondrop = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  if (event.type === "drop") attach(event.dataTransfer.files);
};

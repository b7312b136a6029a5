// Files and folders that are dropped anywhere on the page.

import { intakes } from "./intake.js";

/** @import { Upload } from "./intake.js" */

/** A drop goes to the nearest box on the Start screen, and on any other to the documents. */
export function takeDrops() {
  /** @param {DragEvent} event */
  const isOurs = (event) => !event.defaultPrevented && event.dataTransfer?.types.includes("Files");
  /** @param {Element} [zone] */
  const highlight = (zone) => {
    for (const each of zones()) each.classList.toggle("over", each === zone);
  };
  window.addEventListener("dragover", (event) => {
    if (!isOurs(event)) return;
    event.preventDefault();
    highlight(nearestZone(event));
  });
  window.addEventListener("dragleave", () => highlight());
  window.addEventListener("drop", async (event) => {
    if (!isOurs(event)) return;
    event.preventDefault();
    highlight();
    const kind = /** @type {FileKind} */ (nearestZone(event)?.dataset.kind ?? "documents");
    const uploads = Promise.all([...(event.dataTransfer?.items ?? [])].map(dropped));
    if (!zones().length) location.assign("#/start");
    await intakes[kind].add((await uploads).flat());
  });
}

const zones = () => /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-kind]")]);

/**
 * Outside the card of a list or of tagged sentences, a file is most likely a document.
 * @param {DragEvent} event
 */
function nearestZone({ x, y, target }) {
  const card = target instanceof Element ? target.closest(".card") : null;
  const distance = (/** @type {Element} */ zone) => {
    const { left, right, top, bottom } = zone.getBoundingClientRect();
    return Math.max(left - x, x - right, 0) + Math.max(top - y, y - bottom, 0);
  };
  const inCard = zones().filter((zone) => card?.contains(zone));
  return inCard.sort((a, b) => distance(a) - distance(b)).at(0) ?? zones().at(0);
}

/**
 * @param {DataTransferItem} item a file or a folder.
 * @returns {Promise<Upload[]>}
 */
async function dropped(item) {
  const entry = item.webkitGetAsEntry();
  if (entry) return filesUnder(entry);
  const file = item.getAsFile(); // one that is not on the disk, such as a mail's attachment
  return file ? [{ name: file.name, file }] : [];
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Upload[]>}
 */
async function filesUnder(entry) {
  if (entry.isFile) {
    const source = /** @type {FileSystemFileEntry} */ (entry);
    return [{ name: entry.fullPath.slice(1), file: await new Promise(source.file.bind(source)) }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const uploads = [];
  for (;;) {
    /** @type {FileSystemEntry[]} A folder is read a batch at a time. */
    const batch = await new Promise(reader.readEntries.bind(reader));
    if (!batch.length) return uploads;
    for (const child of batch) uploads.push(...(await filesUnder(child)));
  }
}

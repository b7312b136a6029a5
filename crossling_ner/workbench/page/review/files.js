// Everything there is to download, and the way back for a corrected spreadsheet.

import { explain, Refusal, send, withQuery } from "../api.js";
import { box, button, fill, make, quiet } from "../dom.js";
import { refreshStatus, status, watchPart } from "../status.js";
import { download } from "./downloading.js";
import { fileButton } from "./parts.js";

/** @import { Child } from "../dom.js" */

/**
 * @param {HTMLElement} body is filled.
 * @param {AbortSignal} signal
 * @param {() => unknown} onChange is called when the table has changed.
 */
export function filesDesk(body, signal, onChange) {
  const model = box("");
  const showModel = async () => {
    /** @type {{ missing: string | null }} */
    const { missing } = await send("GET", "model");
    const words = "For a colleague, or for the command line. This page does not need it.";
    const absent = () => box("offered", make("b", {}, "The model"), quiet(explain(missing)));
    fill(model, missing ? absent() : offer("The model", "model.xner", words));
  };
  watchPart(() => [status.learning.round, status.learning.state], showModel, signal);
  const links = make("a", { href: "#/results/links" }, "Link them");
  fill(
    body,
    group(
      "The table",
      offer("Spreadsheet", "names.xlsx", "A row for each name, and a sheet of every mention."),
      offer("Names as CSV", "names.csv", "The same rows, for any program."),
      offer(
        "Mentions as CSV",
        "names.mentions.csv",
        "With each document's date, author and so on.",
      ),
    ),
    givingBack(body, onChange),
    group(
      "To publish and explore",
      offer("Index", "names.html", "One web page with search, and each name in its context."),
      offer("Map", "names.geojson", "The places, for QGIS or uMap. ", links, " for coordinates."),
      offer("Network", "names.graphml", "Who occurs with whom, for Gephi."),
      offer("TEI", "names.xml", "Your texts with their names marked, for an edition."),
    ),
    group(
      "To use again",
      offer("Your sentences", "sentences.jsonl", "Those that you have marked."),
      model,
    ),
  );
}

/**
 * Send a file, and show in `notes` what is said of it, or why it is refused.
 * @param {string} route
 * @param {File} file
 * @param {HTMLElement} notes
 * @returns the answer, or null.
 */
export async function sendFile(route, file, notes) {
  fill(notes, quiet(`Reading ${file.name}…`));
  try {
    const answer = await send("POST", withQuery(route, { name: file.name }), file);
    /** @type {string[]} */
    const said = answer.notes;
    fill(notes, ...said.map((note) => make("p", { className: "notice" }, `${note}.`)));
    return answer;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    fill(notes, make("p", { className: "note" }, `${error.message}.`));
    return null;
  }
}

/**
 * @param {HTMLElement} body
 * @param {() => unknown} onChange
 */
function givingBack(body, onChange) {
  const notes = make("div", { role: "status" });
  const take = async (/** @type {File} */ file) => {
    if (!(await sendFile("spreadsheet", file, notes))) return;
    await Promise.all([refreshStatus(), onChange()]);
  };
  return group(
    "Correct it in a spreadsheet",
    quiet(
      "Write checked or rejected under status, change a name or a type, or add columns of your " +
        "own. Rows that you give the same name and type are merged. Deleting a row decides nothing.",
    ),
    fileButton("Give the corrected table back", body, take),
    notes,
  );
}

/**
 * @param {string} title
 * @param {...Child} children
 */
export function group(title, ...children) {
  return make("section", { className: "card stack" }, make("h2", {}, title), ...children);
}

/**
 * @param {string} label
 * @param {string} file
 * @param {...Child} words
 */
function offer(label, file, ...words) {
  const get = button(label, () => download(file));
  get.title = file;
  return box("offered", get, quiet(...words));
}

// The place where files of one kind are added, over a list of those in the project.

import { intakeChanges, intakes } from "../adding/intake.js";
import { noteItem, questionForm } from "../adding/questions.js";
import { send } from "../api.js";
import { box, button, counted, fill, make } from "../dom.js";
import { paged } from "../paging.js";
import { outOfTouch, refreshStatus, status, watchPart } from "../status.js";

const FILES_A_PAGE = 50;
const MOST_NOTES = 200;

/**
 * @param {FileKind} kind
 * @param {string} invitation
 * @param {AbortSignal} signal
 */
export function fileSection(kind, invitation, signal) {
  /** @param {boolean} webkitdirectory */
  function chooser(webkitdirectory) {
    const input = make("input", { type: "file", multiple: true, webkitdirectory, hidden: true });
    input.onchange = () => {
      const chosen = [...(input.files ?? [])];
      input.value = "";
      intakes[kind].add(
        chosen.map((file) => ({ name: file.webkitRelativePath || file.name, file })),
      );
    };
    return [
      input,
      button(webkitdirectory ? "Choose a folder" : "Choose files", () => input.click()),
    ];
  }

  const zone = box(
    "drop",
    make("p", {}, invitation),
    box("line", ...chooser(false), ...(kind === "documents" ? chooser(true) : [])),
  );
  zone.dataset.kind = kind;
  return make("div", { id: `add-${kind}` }, zone, ...report(kind, signal), fileList(kind, signal));
}

/**
 * How adding stands, and what the user should know or answer.
 * @param {FileKind} kind
 * @param {AbortSignal} signal
 */
function report(kind, signal) {
  const intake = intakes[kind];
  const working = make("p", { className: "quiet", role: "status" });
  const outcome = make("div", { className: "stack outcome", role: "alert" });

  function interruption() {
    const { waiting, lost } = intake;
    const words = `Adding was interrupted, with ${counted(waiting.length || lost, "file")} still to go.`;
    const advice = lost ? " Add them all again: none will count twice." : "";
    const carryOn = !lost && button("Add the rest", () => intake.resume());
    const giveUp = button(lost ? "Close" : "Leave them out", () => intake.abandon());
    return box("notice warning", make("p", {}, words, advice), box("line", carryOn, giveUp));
  }

  function show() {
    const { isBusy, done, waiting, lost, questions, notes, copies, others } = intake;
    const total = done + waiting.length;
    fill(working, isBusy && `Reading file ${Math.min(done + 1, total)} of ${total}…`);
    if (isBusy) return fill(outcome);
    fill(
      outcome,
      waiting.length + lost > 0 && interruption(),
      questions.length > 0 && questionForm(intake),
      noteList(notes, (note) => noteItem(intake, note)),
      leftOut(copies, "already in the project"),
      leftOut(others, "not a document"),
    );
  }

  intakeChanges.addEventListener("change", show, { signal });
  show();
  return [working, outcome];
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} show
 */
function noteList(items, show) {
  const more = items.length > MOST_NOTES && `and ${items.length - MOST_NOTES} more`;
  const shown = [...items.slice(0, MOST_NOTES).map(show), more && make("li", {}, more)];
  return items.length > 0 && make("ul", { className: "notes" }, ...shown);
}

/**
 * @param {string[]} notes one for each file.
 * @param {string} reason
 */
function leftOut(notes, reason) {
  const summary = make("summary", {}, `${counted(notes.length, "file")} left out: ${reason}`);
  const list = noteList(notes, (note) => make("li", {}, note));
  return list && make("details", {}, summary, list);
}

/**
 * @param {FileKind} kind
 * @param {AbortSignal} signal
 */
function fileList(kind, signal) {
  const unit = kind === "names" ? "name" : "sentence";
  const summary = make("summary");
  const list = box("files");
  /** @type {AddedFile[]} */
  let files = [];

  const { more, restart } = paged(list, async (offset) => ({
    total: files.length,
    items: files.slice(offset, offset + FILES_A_PAGE).map(fileRow),
  }));
  const added = make("details", { className: "added", hidden: true }, summary, list, more);

  async function showFiles() {
    files = await send("GET", `files/${kind}`);
    const size = files.reduce((sum, file) => sum + file.size, 0);
    added.hidden = !files.length;
    fill(summary, `${counted(files.length, "file")} added, with ${counted(size, unit)}`);
    await restart();
  }

  /** @param {AddedFile} file */
  function fileRow({ id, name, size }) {
    const remove = async () => {
      if (!confirm(`Take ${name} out of the project? Answers that you gave here are kept.`)) return;
      await send("DELETE", `files/${kind}/${id}`);
      await Promise.all([showFiles(), refreshStatus()]);
    };
    const amount = make("span", { className: "aside" }, counted(size, unit));
    return box(
      "row",
      make("bdi", {}, name),
      amount,
      button("Remove", remove, { className: "plain" }),
    );
  }

  const refresh = () => !intakes[kind].isBusy && !outOfTouch && showFiles();
  intakeChanges.addEventListener("change", refresh, { signal });
  watchPart(() => [status.settings.types, Boolean(outOfTouch)], refresh, signal);
  return added;
}

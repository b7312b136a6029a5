// Sending files to the project, and what became of each. It goes on whatever screen is shown.

import { Refusal, send, withQuery } from "../api.js";
import { refreshStatus, status } from "../status.js";

/**
 * @typedef {object} Upload
 * @property {string} name
 * @property {Blob} file
 * @property {string} [batch] the same for files that came together.
 * @property {Record<string, string>} [answers] how this file, and no other, is to be read.
 */
/** @typedef {{ text: string, upload: Upload }} Note */

const NAMES_A_REQUEST = 250;

/** Says "change" whenever any intake has. */
export const intakeChanges = new EventTarget();

class Intake {
  /** @type {Upload[]} The first is being sent, if `isBusy`; if not, they were interrupted. */
  waiting = [];
  isBusy = false;
  done = 0;
  /** @type {{ upload: Upload, question: Question }[]} */
  questions = [];
  /** @type {Note[]} */
  notes = [];
  /** @type {string[]} Files that the project already had. */
  copies = [];
  /** @type {string[]} Files of a folder that are no documents. */
  others = [];

  /** @param {FileKind} kind */
  constructor(kind) {
    this.kind = kind;
  }

  /** How many files were still to be added when this tab was last reloaded. */
  get lost() {
    return this.waiting.length + this.questions.length
      ? 0
      : Number(sessionStorage.getItem(this.#key));
  }

  get needsAttention() {
    return !this.isBusy && this.waiting.length + this.questions.length + this.lost > 0;
  }

  get #key() {
    return `${status.identity}:adding:${this.kind}`;
  }

  /**
   * @param {Upload[]} uploads
   * @returns whether all of them were read.
   */
  async add(uploads) {
    if (!this.isBusy) Object.assign(this, { done: 0, notes: [], copies: [], others: [] });
    const batch = `${Date.now()}-${Math.random()}`;
    return this.resume(uploads.map((upload) => ({ ...upload, batch })));
  }

  /**
   * Send these files, after any that are waiting.
   * @param {Upload[]} uploads
   */
  async resume(uploads = []) {
    this.waiting = this.waiting.concat(uploads);
    if (this.isBusy) return false;
    this.isBusy = true;
    let areAllRead = true;
    try {
      this.#announce();
      await this.#sift();
      while (this.waiting.length) {
        areAllRead = (await this.#send(this.waiting[0])) && areAllRead;
        this.waiting.shift();
        this.done += 1;
        this.#announce();
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      areAllRead = false;
    } finally {
      await refreshStatus();
      this.isBusy = false;
      this.#announce();
    }
    return areAllRead;
  }

  /**
   * @param {Upload[]} uploads whose question this settles.
   * @param {Record<string, string> | null} answer null leaves them out.
   */
  settle(uploads, answer) {
    this.questions = this.questions.filter(({ upload }) => !uploads.includes(upload));
    this.notes = this.notes.filter(({ upload }) => !uploads.includes(upload));
    const answered = uploads.map((each) => ({ ...each, answers: { ...each.answers, ...answer } }));
    this.#announce();
    if (answer) this.resume(answered);
  }

  /** Give up the files that were interrupted. */
  abandon() {
    this.waiting = [];
    this.#announce();
  }

  /** Leave out, by their names alone and so without sending them, a folder's other files. */
  async #sift() {
    const inFolders = this.waiting.filter(({ name }) => name.includes("/"));
    const unwanted = new Set();
    for (let start = 0; start < inFolders.length; start += NAMES_A_REQUEST) {
      const some = inFolders.slice(start, start + NAMES_A_REQUEST);
      const { reasons } = await send("PUT", "folder", { names: some.map(({ name }) => name) });
      for (const [n, upload] of some.entries()) {
        if (reasons[n] === null || (reasons[n] && this.kind !== "documents")) continue;
        unwanted.add(upload);
        this.others.push(`${upload.name}: ${reasons[n] || "hidden, or some program's own"}`);
      }
    }
    this.waiting = this.waiting.filter((upload) => !unwanted.has(upload));
  }

  /**
   * Throws if the trouble is not with this file, and so would befall the rest too.
   * @param {Upload} upload
   * @returns whether it was read.
   */
  async #send(upload) {
    const { name, file, batch = "", answers } = upload;
    const note = (/** @type {string} */ text) =>
      this.notes.push({ text: text.startsWith(name) ? text : `${name}: ${text}`, upload });
    if (file.size > status.largest_file) {
      note(`over the limit of ${status.largest_file / 2 ** 20} MB; split it`);
      return false;
    }
    try {
      const route = withQuery(`files/${this.kind}`, { name, batch, ...answers });
      const { outcome, notes } = await send("POST", route, file);
      for (const text of notes) outcome === "same" ? this.copies.push(text) : note(text);
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.question) this.questions.push({ upload, question: error.question });
      else if (!error.status && !(await canRead(file)))
        note("has been moved or changed; add it again");
      else if ([0, 401, 503].includes(error.status)) throw error;
      else note(error.message);
      return false;
    }
  }

  #announce() {
    sessionStorage.setItem(this.#key, String(this.waiting.length + this.questions.length));
    intakeChanges.dispatchEvent(new Event("change"));
  }
}

/** @param {Blob} file */
function canRead(file) {
  return file
    .slice(0, 1)
    .arrayBuffer()
    .then(Boolean, () => false);
}

export const intakes = {
  documents: new Intake("documents"),
  names: new Intake("names"),
  tagged: new Intake("tagged"),
};

export const isAddingFiles = () => Object.values(intakes).some(({ isBusy }) => isBusy);

window.addEventListener("beforeunload", (event) => isAddingFiles() && event.preventDefault());

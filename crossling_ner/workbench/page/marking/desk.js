// Moving from sentence to sentence. Nothing moves on until the server has stored the answer.

import { explain, Refusal, send } from "../api.js";
import { refreshStatus, status } from "../status.js";
import { Draft, plainMarks } from "./draft.js";
import { forgetUnsent, restoreUnsent } from "./unsent.js";

/** @import { DraftMark } from "./draft.js" */
/** @typedef {{ message: string, mine?: DraftMark[] }} Setback `mine` are marks that were refused. */

/** @type {{ draft: Draft, revision: number }[]} This tab's answers, for undoing them. */
let given = [];
/** @type {string[]} The types that they were given for. */
let givenFor = [];

export class Desk {
  /** @type {Draft | null} Null when every sentence has been answered. */
  draft = null;
  /** @type {Setback | null} */
  setback = null;
  isBusy = false;
  isRevisiting = false;
  /** @type {number[]} Earlier sentences that come before any new one. */
  queue = [];
  #onChange;

  /** @param {() => void} onChange is called when there is another sentence or setback to show. */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  get canUndo() {
    return Boolean(this.draft?.isChanged) || given.length > 0;
  }

  /** @param {number | null} [id] by default, the sentence that the server would have next. */
  open(id) {
    return this.#alone(() => this.#load(id));
  }

  /** @param {number[]} sentences to go through now. */
  revisit(sentences) {
    this.queue = [...sentences];
    return this.open();
  }

  /** Go to the sentence that was answered after this one, or else to the next new one. */
  forward() {
    return this.open(this.isRevisiting ? null : this.draft?.sentence.following);
  }

  /** A confirmed sentence keeps its answer, and loses any change that was not accepted. */
  skip() {
    if (this.draft?.sentence.status !== "confirmed") return this.answer("skipped");
    forgetUnsent(this.draft.sentence.id);
    return this.forward();
  }

  /** Show a model's suggestions if they came after the sentence did, and it is still untouched. */
  async catchUp() {
    const { draft } = this;
    const isUntouched = () =>
      draft === this.draft &&
      !this.isBusy &&
      !this.setback &&
      !draft?.isChanged &&
      !draft?.selection;
    if (!draft || draft.sentence.read || draft.sentence.revision || !isUntouched()) return;
    /** @type {Sentence} */
    const sentence = await send("GET", `sentences/${draft.sentence.id}`);
    if (!sentence.read || sentence.revision || !isUntouched()) return;
    this.draft = new Draft(sentence);
    this.#onChange();
  }

  /** @param {SentenceStatus} status `open` withdraws the answer, and stays on the sentence. */
  answer(status) {
    return this.#alone(async () => {
      const { draft } = this;
      if (!draft) return;
      const { id, revision } = draft.sentence;
      const marks = plainMarks(draft.marks);
      const stored = await this.#store(draft, { status, marks, revision, types: givenFor });
      if (stored === null) return;
      if (stored !== revision && given.at(-1)?.revision !== stored)
        given.push({ draft, revision: stored });
      forgetUnsent(id);
      await this.#load(status === "open" ? id : null);
      refreshStatus();
    });
  }

  /** Take back the last answer, and show its sentence with the marks that it was given. */
  undoAnswer() {
    return this.#alone(async () => {
      const last = given.at(-1);
      if (!last) return;
      const { id, status, marks, unchecked_types, revision: replaced } = last.draft.sentence;
      const types = givenFor.filter((type) => !unchecked_types.includes(type));
      /** @type {number | null} */
      let stored = last.revision;
      // Skipping does nothing to a sentence while it is confirmed.
      for (const step of status === "skipped" ? ["open", status] : [status]) {
        stored &&= await this.#store(last.draft, { status: step, marks, types, revision: stored });
      }
      if (stored === null && !this.setback?.mine) return;
      given.pop();
      if (stored === null) return;
      for (const earlier of given) if (earlier.revision === replaced) earlier.revision = stored;
      if (this.isRevisiting && this.draft) this.queue.unshift(this.draft.sentence.id);
      await this.#load(id);
      if (last.draft.isChanged) this.draft?.replaceMarks(last.draft.marks);
      refreshStatus();
    });
  }

  /**
   * @param {Draft} draft
   * @param {object} answer
   * @returns {Promise<number | null>} the answer's revision, or null after a setback.
   */
  async #store(draft, answer) {
    const { id } = draft.sentence;
    try {
      return (await send("PUT", `sentences/${id}`, answer)).revision;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.status === 409) {
        await this.#load(id);
        const message =
          "This sentence was answered in another tab. That answer stands, and is shown here.";
        this.setback = { message, mine: draft.marks };
      } else {
        this.setback = { message: `This answer is not saved yet. ${explain(error)}` };
      }
      return null;
    }
  }

  /** @param {number | null} [wanted] */
  async #load(wanted) {
    const id = wanted || this.queue.shift();
    if (!wanted) this.isRevisiting = Boolean(id);
    // A change of types rewrites the answers, which are then no longer this tab's to undo.
    if (String(givenFor) !== String(status.settings.types)) given = [];
    givenFor = status.settings.types;
    /** @type {Sentence | null} */
    const sentence = await (id ? this.#fetch(id) : send("POST", "next"));
    this.draft = sentence && new Draft(sentence);
    this.setback = null;
    if (this.draft) restoreUnsent(this.draft);
  }

  /** @param {number} id if its file has been removed or corrected, the next takes its place. */
  async #fetch(id) {
    try {
      return await send("GET", `sentences/${id}`);
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 404)) throw error;
      forgetUnsent(id);
      return send("POST", "next");
    }
  }

  /**
   * A second press of a key must not answer a sentence that the user has not seen.
   * @param {() => Promise<void>} step
   */
  async #alone(step) {
    if (this.isBusy) return;
    this.isBusy = true;
    try {
      await step();
    } finally {
      this.isBusy = false;
    }
    this.#onChange();
  }
}

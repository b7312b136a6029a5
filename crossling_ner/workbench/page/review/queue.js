// The listed names, the one on show, and the verdicts that change them.

import { Refusal, send, withQuery } from "../api.js";
import { keepPlace, keptPlace } from "./place.js";

/** @import { Wanted } from "./place.js" */

const ROWS_AHEAD = 20;

/** A verdict never moves a row of the list, so the user keeps their place. */
export class Queue {
  /** @type {NameRow[]} */
  rows = [];
  /** @type {NameView | null} */
  current = null;
  /** @type {Standing | null} Null until the table has been made. */
  standing = null;
  wanted = keptPlace().wanted;
  /** How many rows were `wanted` when the list was made. */
  total = 0;
  hasMore = false;
  /** Whether the last verdict left no name to go on to. */
  isAtEnd = false;
  /** While a request is out, a key might go to a name that the user has not seen. */
  isBusy = false;

  #onChange;
  #lists = 0;
  #verdicts = 0;
  /** @type {Set<string>} Rows that may no longer stand where the server would list them. */
  #touched = new Set();

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {Partial<Wanted>} wanted */
  async ask(wanted) {
    this.wanted = { ...this.wanted, ...wanted };
    const list = ++this.#lists;
    const found = await this.#page(0);
    const first = found.names.length ? await viewOf(found.names[0].entity) : null;
    if (list !== this.#lists) return; // the user has typed on meanwhile
    this.#takeList(found);
    this.#show(first);
  }

  /** Have the table made anew, from all that has been read and said, and keep the place in it. */
  async refresh() {
    if (!this.standing) await this.#listAgain(); // a large table takes a while
    await send("GET", "names");
    await this.#listAgain();
  }

  async #listAgain() {
    for (;;) {
      const [list, verdicts] = [++this.#lists, this.#verdicts];
      const { entity, position } = keptPlace();
      const isBestFirst = this.wanted.order === "useful";
      const found = await this.#page(0);
      while (!isBestFirst && found.names.length < Math.min(found.total, position + ROWS_AHEAD)) {
        const { names } = await this.#page(found.names.length);
        if (!names.length) break;
        found.names.push(...names);
      }
      const nearest = found.names[isBestFirst ? 0 : position] ?? found.names[0];
      const view = (await viewOf(entity)) ?? (await viewOf(nearest?.entity));
      if (list !== this.#lists) return;
      if (verdicts !== this.#verdicts || this.isBusy || entity !== keptPlace().entity) continue;
      this.#takeList(found);
      if (isBestFirst && view) this.rows = this.rows.filter((row) => row.entity !== view.entity);
      return this.#show(view, isBestFirst ? 0 : position);
    }
  }

  async showMore() {
    const list = this.#lists;
    let offset = this.rows.filter((row) => !this.#touched.has(row.entity)).length;
    for (let added = 0; this.hasMore && !added; ) {
      const { names, total } = await this.#page(offset);
      if (list !== this.#lists) return;
      const listed = new Set(this.rows.map((row) => row.entity));
      const more = names.filter((row) => !listed.has(row.entity));
      this.rows.push(...more);
      offset += names.length;
      added = more.length;
      this.hasMore = offset < total;
    }
    this.#onChange();
  }

  /** @param {string} entity */
  open(entity) {
    return this.#inTurn(async () => this.#show(await send("GET", `names/${idOf(entity)}`)));
  }

  /** @param {1 | -1} rows */
  async step(rows) {
    const row = this.rows[this.#position() + rows];
    if (row) await this.open(row.entity);
  }

  /**
   * Give a verdict, and go on to the next name unless this one has more to settle.
   * @param {Verdict} said
   * @param {string} [entity] the row that it is about, if not the one on show.
   */
  judge(said, entity = this.current?.entity ?? "") {
    return this.#inTurn(async () => {
      const next = this.#next()?.entity;
      /** @type {ChangedNames} */
      const answer = await send("PUT", `names/${idOf(entity)}`, { ...said, next });
      const position = this.#takeChanges(answer);
      if (answer.name && this.#staysAfter(said, answer.name)) {
        return this.#show(answer.name, position);
      }
      // The verdict may have settled the name that was to come next, or a download remade the table.
      for (let row = this.#next(position); row; row = this.#next(position)) {
        const view = row.entity === next ? answer.next : await viewOf(row.entity);
        if (view) return this.#show(view, position);
        this.rows.splice(this.rows.indexOf(row), 1);
      }
      this.#show(answer.name, position, true);
    });
  }

  async undo() {
    const last = this.standing?.last;
    if (!last) return;
    const findsNames = ["add", "spreadsheet"].includes(last.verdict);
    await this.#inTurn(async () => {
      /** @type {ChangedNames} */
      const answer = await send("DELETE", `verdicts/${last.id}`);
      const position = this.#takeChanges(answer);
      this.#show(answer.name ?? (await viewOf(this.rows[position]?.entity)), position);
    });
    if (findsNames) await this.refresh();
  }

  /**
   * Add a name that the model missed.
   * @param {string} text
   * @param {string} type
   */
  async add(text, type) {
    await this.#inTurn(async () => this.#show(await send("PUT", "names", { text, type }), 0));
    await this.refresh();
  }

  /** @param {() => Promise<void>} work */
  async #inTurn(work) {
    if (this.isBusy) return;
    this.isBusy = true;
    try {
      await work();
    } catch (error) {
      // Another tab, or a new model, has changed the table.
      if (error instanceof Refusal && [404, 409].includes(error.status)) this.refresh();
      throw error;
    } finally {
      this.isBusy = false;
    }
  }

  /**
   * @param {Verdict} said
   * @param {NameView} name as it is after that.
   */
  #staysAfter({ verdict, spellings, places }, name) {
    if (spellings?.length || places?.length || ["heading", "reopen"].includes(verdict)) return true;
    const isQuestion = ["apart", "link"].includes(verdict) || this.#listsQuestions();
    if (!isQuestion || ["right", "reject"].includes(verdict)) return false;
    const hasMore = name.suggestions.length > 0 || name.links.some((l) => l.status === "doubtful");
    return hasMore || !(name.status || this.#listsQuestions());
  }

  #listsQuestions() {
    return ["alike", "doubtful"].includes(this.wanted.status);
  }

  /** The first row from `position` on that wants a look, or else the first that was passed over. */
  #next(position = this.#position()) {
    const others = (/** @type {NameRow[]} */ rows) =>
      rows.filter((row) => row.entity !== this.current?.entity);
    const later = others(this.rows.slice(position));
    if (!["", "unchecked"].includes(this.wanted.status)) return later[0];
    return [...later, ...others(this.rows.slice(0, position))].find((row) => !row.status);
  }

  #position() {
    return this.rows.findIndex((row) => row.entity === this.current?.entity);
  }

  /**
   * @param {number} offset
   * @returns {Promise<FoundNames>}
   */
  #page(offset) {
    return send("GET", withQuery("names", { ...this.wanted, offset, as_it_is: "" }));
  }

  /** @param {FoundNames} found */
  #takeList({ names, total, checked, last }) {
    Object.assign(this, { rows: names, total, standing: { checked, last } });
    this.hasMore = names.length < total;
    this.#touched.clear();
  }

  /**
   * @param {ChangedNames} answer
   * @returns where the name on show now is in the list, or was.
   */
  #takeChanges({ changed, gone, checked, last }) {
    const now = new Map(changed.map((row) => [row.entity, row]));
    const updated = (/** @type {NameRow[]} */ rows) =>
      rows.filter((row) => !gone.includes(row.entity)).map((row) => now.get(row.entity) ?? row);
    const listed = new Set(this.rows.map((row) => row.entity));
    const made = changed.filter((row) => row.status && !listed.has(row.entity));
    const split = Math.max(0, this.#position());
    const before = [...updated(this.rows.slice(0, split)), ...made];
    this.rows = [...before, ...updated(this.rows.slice(split))];
    for (const entity of now.keys()) this.#touched.add(entity);
    this.standing = { checked, last };
    this.#verdicts += 1;
    return before.length;
  }

  /**
   * @param {NameView | null | undefined} view
   * @param {number} position where it goes, if the list lacks it.
   */
  #show(view, position = 0, isAtEnd = false) {
    Object.assign(this, { current: view ?? null, isAtEnd });
    if (view && this.#position() < 0) {
      this.rows.splice(position, 0, view);
      this.#touched.add(view.entity);
    }
    const place = { entity: view?.entity ?? "", position: Math.max(0, this.#position()) };
    keepPlace({ wanted: this.wanted, ...place });
    this.#onChange();
    if (this.hasMore && place.position + ROWS_AHEAD > this.rows.length) this.showMore();
  }
}

/** A user may have typed the id in a spreadsheet. */
export const idOf = encodeURIComponent;

/**
 * @param {string | undefined} entity
 * @returns {Promise<NameView | null>} null if the table no longer has it.
 */
async function viewOf(entity) {
  try {
    return entity ? await send("GET", `names/${idOf(entity)}`) : null;
  } catch (error) {
    if (error instanceof Refusal && error.status === 404) return null;
    throw error;
  }
}

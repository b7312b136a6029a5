// Choosing the project's types of name, and renaming, merging and removing them.

import { explain, send } from "../api.js";
import { box, button, counted, fill, make, menu, quiet } from "../dom.js";
import { COMMON_TYPES, paint, typeOptions } from "../entity-types.js";
import { refreshStatus, status, watchPart } from "../status.js";

const asType = (/** @type {string} */ typed) => typed.trim().replace(/\s+/g, "_").toUpperCase();

/**
 * @param {AbortSignal} signal
 * @returns the element, and `addOwn`, which adds what is typed and says whether all is well.
 */
export function typeChooser(signal) {
  const chips = box("line");
  const editor = box("type-editor stack");
  const undoing = box("line quiet");
  const note = make("p", { className: "note", role: "alert" });
  const own = make("input", {
    placeholder: "Your own, such as RIVER",
    ariaLabel: "A type of your own",
    dir: "auto",
    onkeydown: (event) => void (event.key === "Enter" && addOwn()),
  });

  /**
   * @param {string} route
   * @param {object} body
   * @returns whether it was done. If not, the reason is shown.
   */
  async function ask(route, body) {
    try {
      await send("PUT", route, body);
      fill(note);
      fill(editor);
      return true;
    } catch (error) {
      fill(note, explain(error));
      return false;
    } finally {
      await refreshStatus();
    }
  }

  /** @param {string[]} added */
  function add(added) {
    const { types, revision } = status.settings;
    return ask("settings", { types: [...new Set([...types, ...added])], revision });
  }

  async function addOwn() {
    const typed = own.value.split(",").map(asType).filter(Boolean);
    const isDone = !typed.length || (await add(typed));
    if (isDone) own.value = "";
    else own.focus();
    return isDone;
  }

  /** @param {string} old */
  async function edit(old) {
    /** @type {TypeUses} */
    const { uses } = await send("GET", "types");
    const { marks, listed } = uses[old];
    const change = (/** @type {string | null} */ to) => ask("types", { old, new: to });
    const rename = () => change(asType(name.value));
    const name = make("input", {
      value: old,
      ariaLabel: "New name",
      dir: "auto",
      onkeydown: (event) => void (event.key === "Enter" && rename()),
    });
    const others = typeOptions("").filter(([type]) => type && type !== old);
    const target = menu("Type to merge it into", others);
    const amounts = `${counted(marks, "mark")} and ${counted(listed, "listed name")}`;
    fill(
      editor,
      quiet(make("bdi", {}, old), ` has ${amounts}, which go with it. You can undo any of this.`),
      box("line", name, button("Rename", rename)),
      others.length > 0 &&
        box(
          "line",
          target,
          button("Merge into this", () => change(target.value)),
        ),
      box(
        "line",
        button("Remove it", () => change(null)),
        button("Cancel", () => fill(editor), { className: "plain" }),
      ),
    );
    name.select();
  }

  /** @param {string} type */
  function chip(type) {
    const meaning = COMMON_TYPES.get(type);
    const element = button("", () => edit(type), { className: "chip" });
    element.title = element.ariaLabel = `Rename, merge or remove ${type}`;
    fill(element, make("bdi", {}, type), meaning && make("small", {}, meaning), "…");
    return paint(element, type);
  }

  async function show() {
    const { types } = status.settings;
    const offered = [...COMMON_TYPES]
      .filter(([type]) => !types.includes(type))
      .map(([type, meaning]) => button(`+ ${meaning}`, () => add([type]), { className: "offer" }));
    fill(chips, ...types.map(chip), ...offered);
    /** @type {TypeUses} */
    const { latest_change: last } = await send("GET", "types");
    if (!last) return fill(undoing);
    const what = last.new ? `${last.merged ? "merged into" : "renamed"} ${last.new}` : "removed";
    fill(
      undoing,
      make("span", {}, make("bdi", {}, last.old), ` was ${what}.`),
      button("Undo", () => ask("types/undo", { change: last.id })),
    );
  }

  watchPart(() => status.settings.revision, show, signal);
  const adding = box("line", own, button("Add type", addOwn));
  return { element: box("stack", chips, editor, undoing, adding, note), addOwn };
}

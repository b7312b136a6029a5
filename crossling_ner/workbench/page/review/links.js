// The registers that the names are linked to: the user's own, and GeoNames.

import { explain, send, withQuery } from "../api.js";
import { box, button, counted, fill, make, quiet } from "../dom.js";
import { group, sendFile } from "./files.js";
import { fileButton, written } from "./parts.js";
import { ALL_NAMES, keepPlace } from "./place.js";

/**
 * @param {HTMLElement} body is filled.
 * @param {AbortSignal} signal
 */
export async function linksDesk(body, signal) {
  const notes = make("div", { role: "status" });
  const doubts = make("div", { className: "notice", role: "status", hidden: true });
  const refusal = make("p", { className: "note", role: "alert" });
  const [own, places] = [box("stack"), box("stack")];

  /** @param {Registers | null} registers */
  async function show(registers) {
    if (!registers || signal.aborted) return;
    fill(own, ...registers.own.map(registerLine));
    fill(places, geonamesChoice(registers));
    doubts.hidden = !registers.own.length && !registers.geonames;
    if (doubts.hidden) return;
    fill(doubts, "Linking the names…", make("progress", { ariaLabel: "Linking" }));
    /** @type {FoundNames} */
    const { total } = await send("GET", withQuery("names", { status: "doubtful" }));
    const review = () => {
      keepPlace({ wanted: { ...ALL_NAMES, status: "doubtful" }, entity: "", position: 0 });
      location.hash = "#/results";
    };
    fill(
      doubts,
      `The sure links are now in the table and in every download. ${
        total ? `That leaves ${counted(total, "name")} in doubt.` : "None is in doubt."
      }`,
      total > 0 && button("Review the doubtful links", review, { className: "primary" }),
    );
  }

  /** @param {Registers["own"][number]} register */
  function registerLine({ id, name, column, size }) {
    const remove = async () => show(await send("DELETE", `registers/${id}`));
    const about = `${size.toLocaleString("en")} listed, in the column ${column}`;
    return box(
      "line",
      make("b", {}, written(name)),
      make("span", { className: "aside" }, about),
      button("Remove", remove, { className: "plain" }),
    );
  }

  /** @param {Registers} registers */
  function geonamesChoice({ geonames }) {
    const input = make("input", { type: "checkbox", checked: geonames });
    input.onchange = async () => {
      fill(refusal);
      fill(places, quiet("Opening the list of places…"));
      try {
        await send("PUT", "registers", { geonames: input.checked });
      } catch (error) {
        fill(refusal, explain(error));
      }
      await show(await send("GET", "registers"));
    };
    return make("label", { className: "line" }, input, "Give places their coordinates");
  }

  fill(
    body,
    doubts,
    group(
      "Your own register",
      quiet(
        "A spreadsheet with the columns id and name, and perhaps other names. Each name that is " +
          "found in it gets its id, and any more columns that it has, such as a year of birth.",
      ),
      own,
      fileButton("Choose a register", body, async (file) =>
        show(await sendFile("registers", file, notes)),
      ),
      notes,
    ),
    group(
      "Places on a map",
      quiet(
        "GeoNames lists the world's countries, and its towns of over 5,000 people. Where several " +
          "share a name, the other places in the document decide. Nothing is sent anywhere. " +
          "If you publish the coordinates, credit GeoNames (CC BY 4.0).",
      ),
      places,
      refusal,
    ),
  );
  await show(await send("GET", "registers"));
}

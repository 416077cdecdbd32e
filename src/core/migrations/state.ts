// Opens a state of any released format as one of today's. No other code knows the earlier formats.
import { isFields } from "../base/fields.js";
import { checkState, type Memory } from "../state/stored.js";
import { fromVersion1 } from "./version-1.js";
import { fromVersion2 } from "./version-2.js";

/** Checks state from a caller. `where` names it in the error. */
export function readState(given: unknown, where: string): Memory {
  let state = given;
  if (isFields(state) && state.version === 1) state = fromVersion1(state);
  if (isFields(state) && state.version === 2) state = fromVersion2(state);
  return checkState(state, where);
}

/** The same for the JSON that a store or a file holds. */
export function parseState(json: string | null, where: string): Memory {
  let parsed: unknown;
  try {
    parsed = json === null ? null : (JSON.parse(json) ?? {});
  } catch {
    parsed = {};
  }
  return readState(parsed, where);
}

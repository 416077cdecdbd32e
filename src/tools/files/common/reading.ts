import type { Fields } from "../../../core/base/fields.js";
import { findLayout, type Layout } from "./columns.js";
import type { ReadOptions, Role } from "./conversation.js";
import type { Place, Problem } from "./problem.js";

/** A JSON text, one of JSON Lines or a table's row, and what it holds. */
export interface Source {
  value: unknown;
  text: string;
  line: number;
}

/** A message, and what the file says of it. */
export interface Entry {
  message: Fields;
  place: Place;
  /** Its speaker, if its role depends on who that is, and the role that the file itself gives. */
  name?: string | undefined;
  role?: Role | undefined;
  /** As written, one for each time column. */
  times?: string[];
  /** The row or the JSON object that it was read from. */
  fields?: Fields;
  /** An app's own tree or log gave it its place, which is surer than its time. */
  isPlaced?: boolean;
  /** The name is a transcript's `Label:`, which may not be a speaker. */
  mayBeText?: boolean;
}

/** What a reader gathers beside the messages. Roles and dates are settled at the end, as they need the whole file. */
export interface Reading {
  options: ReadOptions;
  /** The app whose export the file is. */
  app?: string;
  sources: Source[];
  entries: Entry[];
  /** The one that the user can pick columns from, and all of them by their keys, which most records share. */
  layout?: Layout;
  layouts: Map<string, Layout>;
  notices: Problem[];
}

export function layoutOf(record: Fields, { layouts, options }: Reading): Layout {
  const id = Object.keys(record).join("\n");
  const layout = layouts.get(id) ?? findLayout(Object.keys(record), options, { record });
  layouts.set(id, layout);
  return layout;
}

/** One notice counts all that its code stands for. It has the place, and any other values, of the first. */
export function tally(reading: Reading, code: Problem["code"], more: Partial<Problem> = {}): void {
  const notice = reading.notices.find((known) => known.code === code);
  if (notice) notice.values[0] = String(Number(notice.values[0]) + 1);
  else reading.notices.push({ ...more, code, values: ["1", ...(more.values ?? [])] });
}

// What the page and its replay route say to each other. It holds only types, and is no public API.
import type { PricedModel } from "../../tools/replay/bill.js";

/** The lines that only a replay answers with. */
export type ReplayEvent<Line> = {
  type: "start";
  lines: Line[];
  turns: number;
  /** That of the model which writes the summaries, if the price list has it. */
  price?: PricedModel | undefined;
};

export interface PagePrice {
  /** Absent when the price list does not have the model. */
  found?: PricedModel | undefined;
}

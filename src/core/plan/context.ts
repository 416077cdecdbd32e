import type { DayOf } from "../base/time.js";
import type { Counter } from "../messages/counter.js";
import type { Conversation } from "../state/conversation.js";
import type { ResolvedSettings } from "../state/settings.js";
import type { Budget } from "./budget.js";

/** What planning needs that stays the same from step to step. None of it does any I/O. */
export interface PlanContext {
  settings: ResolvedSettings;
  counter: Counter;
  budget: Budget;
  dayOf: DayOf;
  conversation: Pick<Conversation, "length" | "hash" | "pins" | "removed" | "replaced" | "earlier">;
}

import type { PageFailure } from "../../src/server/page/protocol.js";
import type { chatTexts } from "./texts.js";

/** Why the last message has no reply, or what is wrong with the one that it has. */
export interface Trouble {
  kind: keyof (typeof chatTexts)["value"]["troubles"];
  /** The model's own words. */
  detail?: string;
  failure?: PageFailure;
}

export function troubleOfEnd(finishReason: string, replied: boolean): Trouble | undefined {
  if (finishReason === "content-filter") return { kind: replied ? "partlyFiltered" : "filtered" };
  if (finishReason === "length") return { kind: replied ? "cut" : "exhausted" };
  if (!replied) return { kind: "empty" };
  return finishReason === "stop" || finishReason === "repeated" ? undefined : { kind: "unfinished" };
}

export function troubleOfFailure(failure: PageFailure, hadBegun: boolean): Trouble {
  const { code, message } = failure;
  if (code === "thread_deleted") return { kind: "deleted" };
  if (code === "model_required") return { kind: "unnamed" };
  if (code === "reply_failed") return { kind: hadBegun ? "brokeOff" : "failed", detail: message };
  return code === "offline" ? { kind: "offline" } : { kind: "refused", failure };
}

// What the page and its routes say to each other. It holds only types, and is no public API.
import type { z } from "zod";
import type { ChatDescription } from "../../core/engine/chat/describe.js";
import type { Entry } from "../../core/messages/formats/format.js";
import type { Survey } from "../../tools/files/read-conversations.js";
import type { PricedModel } from "../../tools/replay/cost.js";
import type { ReplayTurn, Summary } from "../../tools/replay/replay.js";
import type { Failure } from "../chats/failures.js";
import type { SETTINGS } from "./settings.js";

export type PageSettings = z.infer<typeof SETTINGS>;

export interface ModelSource {
  provider: "openai" | "anthropic" | "google" | "compatible" | "local";
  /** Absent when it may hold a secret. */
  baseURL?: string | undefined;
}

export interface PageInfo {
  /** The server's own model, or "extractive". Absent when each request names one of the upstream's. */
  model?: string;
  /** Where the model that writes summaries comes from. */
  source?: ModelSource | undefined;
  upstream: boolean;
  needsToken: boolean;
  /** Whose conversations these are: the id that the log gives, and the end of the key. Absent without a key. */
  caller?: { id: string; ending?: string | undefined } | undefined;
  /** The server's settings, which the form starts from. */
  settings: PageSettings;
  /** Those that the form has no field for, where they are not the library's own. */
  others: Record<string, unknown>;
  /** For each preset, the server's settings under it, and the library's own, which the code to copy leaves out. */
  presets: Record<PageSettings["preset"], { settings: PageSettings; defaults: PageSettings }>;
  /** For each preset, what an empty Max Tokens stands for. */
  defaultTokens: Record<PageSettings["preset"], number>;
}

/** A message as it is shown. */
export interface Line extends Pick<Entry, "role" | "parts"> {
  /** Its place in the conversation. Absent on one that was shortened, joined or written for a turn. */
  position?: number;
  tokens: number;
}

export interface PageTurn extends ReplayTurn {
  /** The messages of `made`, less the summary and the passages, which are shown apart. */
  lines: Line[];
}

export interface PageThreads {
  threads: { id: string; length: number; updatedAt: number }[];
  more: boolean;
  /** How many threads they are the newest of, if there are too many to read them all. */
  among?: number | undefined;
}

export interface PageThread {
  messages: object[];
  lines: Line[];
  /** A thread that is deleted and made again has another. */
  generation: string;
  /** It holds messages that the agent cannot read, so the page cannot write to it. */
  foreign: boolean;
  stored?: Pick<Summary, "summary" | "facts" | "factsText"> & { summarizedMessages: number };
}

/** A conversation of the proxy. */
export interface PageChat extends ChatDescription {
  /** Whether its last input is held. It is "off" without --inspect. */
  input: "kept" | "gone" | "off";
  failure?: Failure | undefined;
}

export interface PageChats {
  chats: Pick<PageChat, "id" | "user" | "length" | "updatedAt" | "report" | "failure">[];
  more: boolean;
}

export interface PageInput {
  lines: Line[];
  /** The messages as they were sent, after the system prompt and the tools if those went beside them. */
  exact: object[];
}

/** The answer to a file. It comes with status 200 even if it has a `problem`, since the rest helps to settle that. */
export interface PageFile extends Survey {
  /** The encoding that it was read in, unless that is UTF-8. */
  encoding?: string;
}

export interface PagePrice {
  /** Absent when the price list does not have the model. */
  found?: PricedModel | undefined;
}

export interface PageFailure {
  message: string;
  code?: string;
  /** The setting that is at fault. */
  setting?: string;
}

/** Replays and chats answer with one of these on each line. */
export type PageEvent =
  /** Opens a replay. `price` is that of the model which writes the summaries, if the price list has it. */
  | { type: "start"; lines: Line[]; turns: number; price?: PricedModel | undefined }
  | { type: "stored"; generation: string | undefined; messages: object[]; lines: Line[] }
  | { type: "ended"; finishReason: string; replied: boolean }
  | { type: "summarizing" }
  | { type: "turn"; turn: PageTurn }
  | { type: "text"; text: string }
  | { type: "error"; error: PageFailure }
  | { type: "done" };

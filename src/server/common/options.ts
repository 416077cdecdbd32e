import type { LanguageModelV3 } from "@ai-sdk/provider";
import type { Settings } from "../../core/state/settings.js";
import type { Store } from "../../core/state/store.js";

export type Overrides = Partial<Omit<Settings, "model">>;

export interface ServerOptions {
  /** The server closes it when it stops. */
  store: Store;
  /** The provider's base URL, with or without `/v1`. */
  upstream?: string;
  /** Writes the summaries, and without `upstream` the replies too. By default, each request's own model. */
  model?: LanguageModelV3 | "extractive";
  settings?: Overrides;
  host?: string;
  /** 0 picks a free one. */
  port?: number;
  accessToken?: string;
  /** Host names that the server answers to, besides its own address. */
  allowHosts?: string[];
  maxBodyBytes?: number;
  /** Calls to summary models at one time. */
  maxSummaries?: number;
  /** Keeps the last input of recent chats in memory, and shows it with the chat. */
  inspect?: boolean;
  /** Threads, chats and checkpoints that have not been written to for this many days are deleted. */
  retentionDays?: number;
  /** How long a stop waits for work under way, in milliseconds. */
  stopTimeout?: number;
  /** Takes one line of JSON at a time. */
  log?: (line: string) => void;
}

export const SERVER_DEFAULTS = {
  host: "127.0.0.1",
  port: 8787,
  // Anthropic's own limit on a request.
  maxBodyBytes: 32 * 1024 * 1024,
  maxSummaries: 32,
  stopTimeout: 25_000,
};

import { checkOptions, isStore } from "./base/options.js";
import { defaultsFor } from "./defaults.js";
import type { Brief, BriefOptions } from "./engine/brief.js";
import { SharedCaches } from "./engine/caches.js";
import { type Chats, createChats } from "./engine/chat/chats.js";
import { type Correction, correctMemory } from "./engine/correct.js";
import { type Adapters, createEngine } from "./engine/engine.js";
import { listConversation, openList } from "./engine/list/open.js";
import {
  briefList,
  type ListOptions,
  type Prepared,
  type PrepareOptions,
  prepare,
  rememberList,
} from "./engine/list/prepare.js";
import { createThread, type Thread, type ThreadOptions } from "./engine/thread/thread.js";
import { type Erasure, erase } from "./engine/users/erase.js";
import { WHOSE_RULES } from "./engine/users/ticket.js";
import { readState } from "./migrations/state.js";
import { type SearchOptions, type SearchResult, searchConversation } from "./recall/query.js";
import type { Report } from "./state/report.js";
import { resolveSettings, type Settings, type SummarizerOptions } from "./state/settings.js";
import type { Store } from "./state/store.js";
import { emptyMemory, type State, writeState } from "./state/stored.js";

/** An OpenAI chat message: what a thread holds unless it is given another type. */
export interface ChatMessage {
  role: string;
  content?: unknown;
  [field: string]: unknown;
}

export interface Summarizer {
  readonly settings: Readonly<Settings>;
  /** Fits a conversation that you keep into the budget. Pass the `state` of the previous call. */
  prepare<Message extends object>(
    conversation: readonly Message[],
    options?: PrepareOptions,
  ): Promise<Prepared<Message>>;
  /** A conversation that a store keeps: this summarizer's own memory when none is given. */
  thread<Message extends object = ChatMessage>(id: string, options?: ThreadOptions): Thread<Message>;
  /** For a person who takes over a conversation that you keep: all of it, up to its last message. Nothing is saved. */
  brief(conversation: readonly object[], options?: ListOptions & BriefOptions): Promise<Brief>;
  /** With `rememberUsers`, keeps the end of a conversation that no `prepare` has seen, such as the last reply. No model is called. */
  remember(conversation: readonly object[], options: ListOptions & { user: string }): Promise<void>;
  /** A state with a person's changes to its record. Pass it to the next `prepare`. No model is called. */
  correct(state: State, correction: Correction): State;
  /** Finds the messages of a conversation that you keep that best match a query. */
  search(conversation: readonly object[], query: string, options?: SearchOptions): Promise<SearchResult>;
  /**
   * Corrects the count for a model with another vocabulary, given a call's report and the input tokens that the provider
   * reported for it, less those of any tool definitions. It only ever tightens the budget, as it does for a server
   * that drops part of a long request.
   */
  calibrate(report: Report, inputTokens: number | undefined): void;
  /**
   * Deletes all that is held of a user, a scope or a thread, from the store and this process's caches. Work that is under way
   * is not saved. Returns the number of threads, chats and lists' checkpoints that the store held.
   */
  erase(target: Erasure, options?: { store?: Store }): Promise<number>;
  /** @internal The store for a caller that gives none. */
  readonly memory: Store;
  /** @internal The server's conversations. */
  chats(store: Store): Chats;
  /** Resolves once no summary is being written in the background. Await it before the process exits. */
  idle(): Promise<void>;
}

/** The only state that outlives a summarizer. */
const sharedCaches = new SharedCaches();

export function buildSummarizer(options: SummarizerOptions, adapters: Adapters): Summarizer {
  const settings = resolveSettings(options, defaultsFor);
  const engine = createEngine(settings, sharedCaches, adapters);

  return {
    settings,
    memory: engine.memory,
    brief: (conversation, given = {}) => briefList(engine, conversation, given),
    remember: (conversation, given) => rememberList(engine, conversation, given),
    prepare: (conversation, given = {}) => prepare(engine, conversation, given),
    thread: (id, given = {}) =>
      createThread(engine, id, checkOptions(given, { store: isStore, ...WHOSE_RULES }, "thread")),
    correct: (state, correction) => writeState(correctMemory(readState(state, "state"), correction, engine)),
    async search(messages, query, given = {}) {
      const list = await openList(messages, { scope: "", author: "" }, engine);
      const conversation = listConversation(list, { owner: "", known: emptyMemory() }, engine);
      return searchConversation(engine, conversation, query, given);
    },
    calibrate(report, inputTokens) {
      engine.calibration.observe(report.tokensAfter, inputTokens, settings.maxTokens);
      engine.readLimit.observe(report, inputTokens ?? 0, engine.calibration.scale);
    },
    erase: async (target, given = {}) =>
      erase(engine, checkOptions(given, { store: isStore }, "erase").store ?? engine.memory, target),
    chats: (store) => createChats(engine, store),
    idle: () => engine.drafts.idle(),
  };
}

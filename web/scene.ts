import { computed, signal } from "@preact/signals";
import type { Line, PageEvent, PageSettings, PageThread, PageTurn } from "../src/server/page/protocol.js";
import type { PricedModel } from "../src/tools/replay/cost.js";
import type { Recording } from "../src/tools/replay/replay.js";
import { totalsOf } from "../src/tools/replay/totals.js";
import type { Trouble } from "./chat/trouble.js";
import type { OpenedFile } from "./files/opened.js";

/** The conversation on screen, and the turns that have been seen of it. */
export interface Scene {
  kind: "chat" | "replay";
  title: string;
  /** The stored thread that a chat is, or that a replay was made from. */
  thread?: string | undefined;
  /** The file that a replay was made from. */
  file?: OpenedFile | undefined;
  recording: Recording;
  lines: Line[];
  /** Each with the summary model of its run, which may change in a chat. */
  turns: (PageTurn & Pick<Scene, "author">)[];
  /** What the thread held when it was opened. */
  stored?: PageThread["stored"];
  foreign?: boolean;
  /** Absent until the thread is known to be stored. */
  generation?: string | undefined;
  /** Settings that hold for this conversation alone, unless the user chooses others. */
  needs?: Partial<PageSettings> | undefined;
  /** The settings and the summary model of the latest run. */
  settings?: PageSettings;
  author?: string | undefined;
  /** The upstream's model that a replay named, and the price of its summary model. */
  upstreamModel?: string | undefined;
  price?: PricedModel | undefined;
  /** How many turns a replay has in all. */
  expected?: number;
  activity?: "loading" | "replaying" | "summarizing" | "replying" | undefined;
  /** The part of the agent's reply that has come. */
  reply?: string;
  trouble?: Trouble | undefined;
}

export interface Sought {
  position: number;
  /** What was found in that message, and the words before it, which tell it from an earlier one like it. */
  text: string;
  lead?: string;
}

export const scene = signal<Scene>();
/** A thread that the address names, and that could not be opened. Another key may open it. */
export const unopened = signal<string>();
/** The id of the proxy's conversation that is on screen, in place of a scene. */
export const liveChat = signal<string>();
/** What went wrong. It is worded when it is drawn, so that it follows the language. */
export const notice = signal<() => string>();
/** Says that something has been done, where the page cannot show it. */
export const done = signal<string>();
/** The turn that the user chose. Without one, the page follows the latest. */
export const chosenTurn = signal<number>();
/** A message to scroll to, such as a search result. */
export const sought = signal<Sought>();

const turns = computed(() => scene.value?.turns ?? []);
export const turn = computed(() => turns.value[(chosenTurn.value ?? turns.value.length) - 1]);

export const totals = computed(() => {
  const { recording, turns, activity, stored } = scene.value ?? {};
  if (activity || !recording || !turns?.[0]) return undefined;
  const all = totalsOf(recording.messages, turns);
  if (!stored) return all;
  // The first new summary of a reopened thread is compared with the one that was stored.
  const before = { ...turns[0], summarized: true, record: { ...stored, source: undefined } };
  return { ...all, summaries: totalsOf([], [before, ...turns]).summaries.slice(1) };
});

export function chooseTurn(number: number): void {
  sought.value = undefined;
  chosenTurn.value = number >= turns.value.length ? undefined : Math.max(1, number);
}

export function withEvents(before: Scene, events: PageEvent[]): Scene {
  const now = { ...before };
  const added: Scene["turns"] = [];
  for (const event of events) {
    if (event.type === "start") [now.lines, now.expected, now.price] = [event.lines, event.turns, event.price];
    else if (event.type === "summarizing") now.activity = "summarizing";
    else if (event.type === "text") now.reply = (now.reply ?? "") + event.text;
    else if (event.type === "stored") {
      now.recording = { messages: [...now.recording.messages, ...event.messages] };
      now.lines = [...now.lines, ...event.lines];
      now.generation = event.generation;
      now.reply = "";
    } else if (event.type === "turn") {
      added.push({ ...event.turn, author: now.author });
      now.activity = now.kind === "chat" ? "replying" : "replaying";
    }
  }
  return added.length > 0 ? { ...now, turns: now.turns.concat(added) } : now;
}

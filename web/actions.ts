import { batch, signal } from "@preact/signals";
import type { PageFailure, PageThread } from "../src/server/page/protocol.js";
import type { Recording } from "../src/tools/replay/replay.js";
import { call, failureOf, stream, threadPath } from "./api.js";
import { explain } from "./failures/explain.js";
import { chosenTurn, done, liveChat, notice, type Scene, scene, sought, unopened, withEvents } from "./scene.js";
import { info, refusal, serverModel, settingsFor, settingsValid, upstreamModel } from "./settings.js";
import { keptSignal } from "./storage.js";
import { language, texts } from "./texts/index.js";

/** The sidebar's tab, and whether it is open on a narrow screen. */
export const sidebar = keptSignal<{ tab: "settings" | "threads"; open: boolean }>("sidebar", {
  tab: "settings",
  open: false,
});
/** Goes up when the stored threads may have changed. */
export const threadsVersion = signal(0);

/** The sample is rich in tool results, so it gets about twice the default's room beside its system prompt. */
const SAMPLE_BUDGET = 4000;

settingsValid.subscribe((valid) => {
  if (valid) notice.value = undefined;
});

let running = new AbortController();

export function stop(): void {
  running.abort();
}

export function show(next: Scene | undefined): void {
  stop();
  batch(() => {
    scene.value = next;
    liveChat.value = unopened.value = undefined;
    notice.value = done.value = chosenTurn.value = sought.value = refusal.value = undefined;
    sidebar.value = { ...sidebar.value, open: false };
  });
}

/** Shows a scene whose work begins. The signal aborts when the user stops it or opens something else. */
export function begin(next: Scene): AbortSignal {
  show(next);
  running = new AbortController();
  return running.signal;
}

/** Says what went wrong above the conversation, which on a narrow screen the sidebar would hide. */
export function complain(words: () => string): void {
  notice.value = words;
  sidebar.value = { ...sidebar.value, open: false };
}

/** Leads to the setting that the server found fault with. Returns whether there is one. */
export function refuseSetting(failure: PageFailure): boolean {
  if (failure.code !== "budget_too_small" && failure.code !== "model_required") return false;
  refusal.value = failure;
  return !checkSettings();
}

/** Runs what the user asked for, and shows its failure beside the setting at fault or above the conversation. */
export async function attempt(work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    const failure = failureOf(error);
    if (!refuseSetting(failure)) complain(() => explain(failure));
  }
}

/** Leads to the first setting that is wrong, if one is. */
export function checkSettings(): boolean {
  if (settingsValid.value) return true;
  notice.value = () => texts.value.fixSettings;
  sidebar.value = { tab: "settings", open: true };
  requestAnimationFrame(() => {
    const field = document.querySelector<HTMLElement>("[aria-invalid=true]");
    field?.closest("details")?.setAttribute("open", "");
    field?.focus();
  });
  return false;
}

async function run(start: Scene, path: string, body: object): Promise<void> {
  const used = settingsFor(start.kind, start.needs);
  const author = used.model === "server" ? serverModel.value : undefined;
  let now: Scene = {
    ...start,
    settings: used,
    author,
    upstreamModel: upstreamModel.value || undefined,
    activity: "loading",
  };
  const signal = begin(now);
  const sent = { ...body, settings: used, upstreamModel: now.upstreamModel };
  let shown = now;
  const publish = (): void => {
    if (scene.value === shown) scene.value = shown = now;
  };
  // A replay brings hundreds of turns a second: too many to draw each one.
  const timer = setInterval(publish, 300);
  try {
    for await (const events of stream(path, sent, signal)) now = withEvents(now, events);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    clearInterval(timer);
    now = { ...now, activity: undefined };
    publish();
  }
}

export async function replay(
  title: string,
  recording: Recording,
  source?: Pick<Scene, "thread" | "file" | "needs">,
): Promise<void> {
  // A budget that was too small for one conversation may do for this one.
  refusal.value = undefined;
  const start: Scene = { kind: "replay", title, ...source, recording, lines: [], turns: [] };
  // Another conversation is opened even if it cannot be played yet, or its file and roles would be lost.
  if (recording !== scene.value?.recording) show(start);
  if (checkSettings()) await attempt(() => run(start, "page/replay", { recording }));
}

export function playSample(): Promise<void> {
  const needs = info.value?.settings.maxTokens === undefined ? { maxTokens: SAMPLE_BUDGET } : undefined;
  return attempt(async () =>
    replay(texts.value.sampleTitle, await call(`page/sample?language=${language.value}`), { needs }),
  );
}

export function newChat(): void {
  const time = new Date().toLocaleString("sv").replace(/[-:]/g, "").replace(" ", "-");
  const thread = `chat-${time}-${Math.random().toString(36).slice(2, 6)}`;
  show({ kind: "chat", title: thread, thread, recording: { messages: [] }, lines: [], turns: [] });
}

export function openLiveChat(id: string): void {
  batch(() => {
    show(undefined);
    liveChat.value = id;
  });
}

export async function openThread(thread: string): Promise<void> {
  const empty: Scene = { kind: "chat", title: thread, thread, recording: { messages: [] }, lines: [], turns: [] };
  const loading: Scene = { ...empty, activity: "loading" };
  show(loading);
  try {
    const { messages, ...rest } = await call<PageThread>(`page/thread?id=${encodeURIComponent(thread)}`);
    if (scene.value === loading) scene.value = { ...empty, ...rest, recording: { messages } };
  } catch (error) {
    if (scene.value !== loading) return;
    batch(() => {
      scene.value = undefined;
      unopened.value = thread;
      complain(() => explain(failureOf(error)));
    });
    threadsVersion.value++;
  }
}

export function exportThread(thread: string): Promise<void> {
  return attempt(async () => {
    const json = JSON.stringify(await call(`${threadPath(thread)}/export`), null, 2);
    const href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
    Object.assign(document.createElement("a"), { href, download: `${thread}.json` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

export function deleteThread(thread: string): Promise<void> {
  stop();
  return attempt(async () => {
    await call(threadPath(thread), undefined, { method: "DELETE" });
    threadsVersion.value++;
    show(undefined);
  });
}

import { batch, signal } from "@preact/signals";
import type { Recording } from "../src/replay/replay.js";
import type { PageThread } from "../src/server/page/protocol.js";
import { call, failureOf, stream, threadPath } from "./api.js";
import { chosenTurn, notice, type Scene, scene, sought, withEvents } from "./scene.js";
import {
  edit,
  edits,
  info,
  refusal,
  serverModel,
  settings,
  settingsFor,
  settingsValid,
  upstreamModel,
} from "./settings.js";
import { language, texts } from "./texts/index.js";

/** The sidebar's tab, and whether it is open on a narrow screen. */
export const sidebar = signal<{ tab: "settings" | "threads"; open: boolean }>({ tab: "settings", open: false });
/** Goes up when the stored threads may have changed. */
export const threadsVersion = signal(0);

/** The sample's system prompt alone is over the default budget. */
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
    notice.value = chosenTurn.value = sought.value = refusal.value = undefined;
    sidebar.value = { ...sidebar.value, open: false };
  });
}

/** Runs what the user asked for, and shows its failure beside the setting at fault or above the conversation. */
export async function attempt(work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    const failure = failureOf(error);
    if (failure.code === "budget_too_small" || failure.code === "model_required") refusal.value = failure;
    if (checkSettings()) notice.value = failure.message;
  }
}

/** Leads to the first setting that is wrong, if one is. */
function checkSettings(): boolean {
  if (settingsValid.value) return true;
  notice.value = texts.value.fixSettings;
  sidebar.value = { tab: "settings", open: true };
  requestAnimationFrame(() => {
    const field = document.querySelector<HTMLElement>("[aria-invalid=true]");
    field?.closest("details")?.setAttribute("open", "");
    field?.focus();
  });
  return false;
}

async function run(start: Scene, path: string, body: object): Promise<void> {
  const used = settingsFor(start.kind);
  const author = used.model === "server" ? serverModel.value : undefined;
  let now: Scene = { ...start, settings: used, author, activity: "loading" };
  show(now);
  running = new AbortController();
  const { signal } = running;
  const sent = { ...body, settings: used, upstreamModel: upstreamModel.value || undefined };
  let shown = now;
  const publish = (): void => {
    if (scene.value === shown) scene.value = shown = now;
  };
  // A replay brings hundreds of turns a second: too many to draw each one.
  const timer = setInterval(publish, start.kind === "chat" ? 40 : 300);
  try {
    for await (const events of stream(path, sent, signal)) now = withEvents(now, events);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    clearInterval(timer);
    now = { ...now, activity: undefined, reply: "" };
    publish();
  }
}

export async function replay(
  title: string,
  recording: Recording,
  source?: Pick<Scene, "thread" | "file">,
): Promise<void> {
  // A budget that was too small for one conversation may do for this one.
  refusal.value = undefined;
  const start: Scene = { kind: "replay", title, ...source, recording, lines: [], turns: [] };
  if (checkSettings()) await attempt(() => run(start, "page/replay", { recording }));
}

export function playSample(): Promise<void> {
  if (!("maxTokens" in edits.value) && settings.value.maxTokens === info.value?.defaults.maxTokens)
    edit({ maxTokens: SAMPLE_BUDGET });
  return attempt(async () => replay(texts.value.sampleTitle, await call(`page/sample?language=${language.value}`)));
}

export function newChat(): void {
  const time = new Date().toLocaleString("sv").replace(/[-:]/g, "").replace(" ", "-");
  const thread = `chat-${time}-${Math.random().toString(36).slice(2, 6)}`;
  show({ kind: "chat", title: thread, thread, recording: { messages: [] }, lines: [], turns: [] });
}

/** Resolves to whether the message was stored. */
export async function say(chat: Scene, text: string): Promise<boolean> {
  if (!checkSettings()) return false;
  const from = (chat.lines.at(-1)?.position ?? -1) + 1;
  await attempt(() => run(chat, "page/chat", { thread: chat.thread, text, turn: chat.turns.length + 1, from }));
  threadsVersion.value++;
  return scene.value?.lines !== chat.lines;
}

export async function openThread(thread: string): Promise<void> {
  const empty: Scene = { kind: "chat", title: thread, thread, recording: { messages: [] }, lines: [], turns: [] };
  const loading: Scene = { ...empty, activity: "loading" };
  show(loading);
  await attempt(async () => {
    const { messages, ...rest } = await call<PageThread>(`page/thread?id=${encodeURIComponent(thread)}`);
    if (scene.value === loading) scene.value = { ...empty, ...rest, recording: { messages } };
  });
  if (scene.value === loading) scene.value = undefined;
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

import { effect, signal } from "@preact/signals";
import { begin, checkSettings, newChat, openThread, refuseSetting, show, threadsVersion } from "../actions.js";
import { failureOf, stream } from "../api.js";
import { type Scene, scene, withEvents } from "../scene.js";
import { serverModel, settingsFor, upstreamModel } from "../settings.js";
import { troubleOfEnd, troubleOfFailure } from "./trouble.js";

/** What has been typed and not sent, by thread. */
export const drafts = signal<ReadonlyMap<string | undefined, string>>(new Map());
/** Messages that the server may or may not have stored, by thread. Sent again with their key, they are stored once. */
const unconfirmed = new Map<string | undefined, { text: string; key: string }>();

let lastChat: Scene | undefined;
effect(() => {
  if (scene.value?.kind === "chat") lastChat = scene.value;
  else if (scene.value?.thread === undefined) lastChat = undefined;
});

export function setDraft(thread: string | undefined, text: string): void {
  drafts.value = new Map(drafts.value).set(thread, text);
}

function draftOf(thread: string | undefined): string {
  return drafts.value.get(thread) ?? "";
}

/** Why there is something to try again, if there is. */
export function pendingOf({ thread, lines }: Scene): "unconfirmed" | "unanswered" | undefined {
  if (unconfirmed.has(thread)) return "unconfirmed";
  return ["user", "tool"].includes(lines.at(-1)?.role ?? "") ? "unanswered" : undefined;
}

export function sendDraft(chat: Scene): Promise<void> {
  const text = draftOf(chat.thread);
  if (text.trim() !== unconfirmed.get(chat.thread)?.text.trim()) {
    // randomUUID exists only over HTTPS and on loopback.
    const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
    unconfirmed.set(chat.thread, { text, key });
  }
  return getReply(chat);
}

/** Sends the message that is not known to be stored. Without one, the agent answers what the thread holds. */
export async function getReply(chat: Scene): Promise<void> {
  if (!checkSettings()) return;
  const { thread, generation } = chat;
  const message = unconfirmed.get(thread);
  const typed = draftOf(thread).trimStart();
  if (message && typed.startsWith(message.text.trim()))
    setDraft(thread, typed.slice(message.text.trim().length).trim());

  const settings = settingsFor("chat");
  const author = settings.model === "server" ? serverModel.value : undefined;
  let now: Scene = { ...chat, settings, author, activity: "loading", reply: "", trouble: undefined };
  const signal = begin(now);
  function update(next: Scene): void {
    if (scene.value === now) scene.value = next;
    now = next;
  }

  const place = { thread, generation, turn: chat.turns.length + 1, from: (chat.lines.at(-1)?.position ?? -1) + 1 };
  const body = { ...place, ...message, settings, upstreamModel: upstreamModel.value || undefined };
  let trouble: Scene["trouble"];
  try {
    for await (const events of stream("page/chat", body, signal)) {
      for (const event of events) {
        if (event.type === "stored") unconfirmed.delete(thread);
        if (event.type === "ended") trouble = troubleOfEnd(event.finishReason, event.replied);
      }
      update(withEvents(now, events));
    }
  } catch (error) {
    const failure = failureOf(error);
    const stopped = unconfirmed.has(thread) ? "unconfirmed" : "stopped";
    trouble = signal.aborted ? { kind: stopped } : troubleOfFailure(failure, Boolean(now.reply));
    if (!signal.aborted) refuseSetting(failure);
  }
  const isTakenOver = scene.value !== now && scene.value?.thread === thread && scene.value?.kind === "chat";
  if (message && unconfirmed.get(thread) === message && !isTakenOver)
    setDraft(thread, [message.text, draftOf(thread)].filter(Boolean).join("\n"));
  update({ ...now, activity: undefined, reply: "", trouble });
  threadsVersion.value++;
}

/** Takes what could not be said in a deleted thread to a new one. */
export function moveToNewChat({ thread, lines }: Scene): void {
  const last = lines.at(-1);
  const unanswered = last?.role === "user" ? last.parts.map(({ text }) => text).join("\n") : "";
  const text = draftOf(thread) || unanswered;
  unconfirmed.delete(thread);
  setDraft(thread, "");
  newChat();
  setDraft(scene.value?.thread, text);
}

/** Leaves a replay for the chat that it was made from, with the turns that had been seen. */
export function backToChat(thread: string): void {
  if (lastChat?.thread === thread && !lastChat.activity) show(lastChat);
  else void openThread(thread);
}

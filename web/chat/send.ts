import { effect } from "@preact/signals";
import { begin, checkSettings, newChat, openThread, refuseSetting, show, threadsVersion } from "../actions.js";
import { access, failureOf, stream } from "../api.js";
import { type Scene, scene, withEvents } from "../scene.js";
import { serverModel, settingsFor, upstreamModel } from "../settings.js";
import { changeDraft, type Draft, draftOf } from "./drafts.js";
import { troubleOfEnd, troubleOfFailure } from "./trouble.js";

let lastChat: Scene | undefined;
effect(() => {
  if (scene.value?.kind === "chat") lastChat = scene.value;
  else if (scene.value?.thread === undefined) lastChat = undefined;
});

/** Why there is something to try again, if there is. */
export function pendingOf({ thread, lines }: Scene): "unconfirmed" | "unanswered" | undefined {
  const { text, unconfirmed, returned } = draftOf(thread);
  if (unconfirmed && (!returned || text.trim())) return "unconfirmed";
  return ["user", "tool"].includes(lines.at(-1)?.role ?? "") ? "unanswered" : undefined;
}

export async function sendDraft(chat: Scene): Promise<void> {
  if (!checkSettings()) return;
  const { text, unconfirmed } = draftOf(chat.thread);
  // randomUUID exists only over HTTPS and on loopback.
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const message = text.trim() === unconfirmed?.text.trim() ? unconfirmed : { text, key };
  changeDraft(chat.thread, { text: "", unconfirmed: message, returned: false });
  await getReply(chat);
}

/** A message that went back into the box is sent as it now stands there. Lines that were added under it stay. */
export async function tryAgain(chat: Scene): Promise<void> {
  if (!checkSettings()) return;
  const { text, unconfirmed, returned } = draftOf(chat.thread);
  if (returned && unconfirmed) {
    const [typed, first] = [text.trim(), `${unconfirmed.text.trim()}\n`];
    if (typed.startsWith(first)) changeDraft(chat.thread, { text: typed.slice(first.length), returned: false });
    else if (typed) return sendDraft(chat);
    else changeDraft(chat.thread, { unconfirmed: undefined });
  }
  await getReply(chat);
}

/** Sends the message that is not known to be stored. Without one, the agent answers what the thread holds. */
async function getReply(chat: Scene): Promise<void> {
  const { thread, generation } = chat;
  // The key may be changed before the answer comes.
  const apiKey = access.value.key;
  const draft = (): Draft => draftOf(thread, apiKey);
  const message = draft().unconfirmed;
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
        if (event.type === "stored") changeDraft(thread, { unconfirmed: undefined }, apiKey);
        if (event.type === "ended") trouble = troubleOfEnd(event.finishReason, event.replied);
      }
      update(withEvents(now, events));
    }
  } catch (error) {
    const failure = failureOf(error);
    const stopped = draft().unconfirmed ? "unconfirmed" : "stopped";
    trouble = signal.aborted ? { kind: stopped } : troubleOfFailure(failure, Boolean(now.reply));
    if (!signal.aborted) refuseSetting(failure);
  }
  const open = scene.value;
  const isTakenOver = open !== now && open?.kind === "chat" && open.thread === thread && open.activity && open.settings;
  if (message && draft().unconfirmed === message && !isTakenOver) {
    changeDraft(thread, { text: [message.text, draft().text].filter(Boolean).join("\n"), returned: true }, apiKey);
  }
  update({ ...now, activity: undefined, reply: "", trouble });
  threadsVersion.value++;
}

/** Takes what could not be said in a deleted thread to a new one. */
export function moveToNewChat({ thread, lines }: Scene): void {
  const last = lines.at(-1);
  const unanswered = last?.role === "user" ? last.parts.map(({ text }) => text).join("\n") : "";
  const text = draftOf(thread).text || unanswered;
  changeDraft(thread, { text: "", unconfirmed: undefined });
  newChat();
  changeDraft(scene.value?.thread, { text });
}

/** Leaves a replay for the chat that it was made from, with the turns that had been seen. */
export function backToChat(thread: string): void {
  if (lastChat?.thread === thread && !lastChat.activity) show(lastChat);
  else void openThread(thread);
}

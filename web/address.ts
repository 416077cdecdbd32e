import { computed, effect } from "@preact/signals";
import { newChat, openLiveChat, openThread, show } from "./actions.js";
import { access } from "./api.js";
import { changeDraft, draftOf } from "./chat/drafts.js";
import { liveChat, notice, scene, unopened } from "./scene.js";

const NEW_CHAT = "#new";

export function addressOf(kind: "thread" | "chat", id: string): string {
  return `#${new URLSearchParams({ [kind]: id })}`;
}

/** A replay of a thread has the thread's address. A file or the sample has none, as nothing stores it. */
const place = computed(() => {
  const { thread = unopened.value, kind, generation, activity } = scene.value ?? {};
  const chat = liveChat.value;
  const name = chat ? addressOf("chat", chat) : thread ? addressOf("thread", thread) : "";
  return { name, hash: kind === "chat" && !generation && !activity ? NEW_CHAT : name };
});

/** Opens what the address bar names. */
function openAddress(): void {
  const { thread, chat } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (thread) void openThread(thread);
  else if (chat) openLiveChat(chat);
  else if (location.hash === NEW_CHAT) newChat();
  else show(undefined);
}

/** Takes new credentials, and opens with them the thread that the address names. */
export function changeAccess(next: { token: string; key: string }): void {
  const before = access.value.key;
  const { thread } = scene.value ?? {};
  access.value = next;
  notice.value = undefined;
  if (location.hash === NEW_CHAT) {
    // Someone who began to write, and then gave a first key, is still the same person.
    if (before || !next.key) return;
    changeDraft(thread, { text: draftOf(thread, "").text });
    changeDraft(thread, { text: "", unconfirmed: undefined }, "");
  } else if (unopened.value || (thread && next.key !== before)) openAddress();
}

/** Keeps the address bar and the page in step, so that a reload, a link and the Back button work. */
export function followAddress(): () => void {
  openAddress();
  addEventListener("popstate", openAddress);
  let before = place.peek().name;
  const stop = effect(() => {
    const { name, hash } = place.value;
    const url = location.pathname + location.search + hash;
    // A new chat whose first message is stored gets another address, and is still the same place.
    if (hash !== location.hash) history[name === before ? "replaceState" : "pushState"](null, "", url);
    before = name;
  });
  return () => {
    stop();
    removeEventListener("popstate", openAddress);
  };
}

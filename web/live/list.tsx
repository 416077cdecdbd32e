import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { PageChat, PageChats, PageThreads } from "../../src/server/page/protocol.js";
import { openLiveChat, openThread, threadsVersion } from "../actions.js";
import { addressOf } from "../address.js";
import { call } from "../api.js";
import { askForAccess } from "../components/access-dialog.js";
import { Empty } from "../components/controls.js";
import { explain } from "../failures/explain.js";
import { liveChat, scene } from "../scene.js";
import { dateTime, number, texts } from "../texts/index.js";
import { useRequest } from "../use-request.js";
import { liveTexts } from "./texts.js";
import { usePulse } from "./use-pulse.js";

const PAGE = 50;
/** The most that the server lists at once. */
const MOST = 1000;

interface Listed extends Partial<Pick<PageChat, "user" | "report" | "failure">> {
  kind: "thread" | "chat";
  id: string;
  length: number;
  updatedAt: number;
}

function Item({ kind, id, user, length, updatedAt, report, failure }: Listed): VNode {
  const t = liveTexts.value;
  const warnings = report?.warnings.length ?? 0;
  const current = kind === "chat" ? liveChat.value : scene.value?.thread;
  function open(event: MouseEvent): void {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (kind === "chat") openLiveChat(id);
    else void openThread(id);
  }
  return (
    <a href={addressOf(kind, id)} aria-current={id === current} onClick={open}>
      <b>{kind === "thread" ? id : (user ?? `${t.noCustomer} ${id.slice(-6)}`)}</b>
      <small>
        {texts.value.messageCount(number(length))} · {dateTime(updatedAt)}
      </small>
      <span>
        <span class="badge">{t.kinds[kind]}</span>{" "}
        {warnings > 0 && <span class="badge facts">{t.warningCount(number(warnings))}</span>}
        {failure && <span class="badge dropped">{failure === "unfinished" ? t.unfinished : t.failed}</span>}
        {kind === "chat" && !report && <span class="badge dropped">{t.notSent}</span>}
      </span>
    </a>
  );
}

/** The caller's threads and the proxy's chats together, newest first. */
export function ConversationList(): VNode {
  const [t, own] = [texts.value, liveTexts.value];
  const [{ filter, limit }, setQuery] = useState({ filter: "", limit: PAGE });
  const inputs = [filter, limit, threadsVersion.value];
  const threads = useRequest(
    () => call<PageThreads>(`page/threads?${new URLSearchParams({ prefix: filter, limit: String(limit) })}`),
    inputs,
  );
  const chats = useRequest(
    () =>
      call<PageChats>(`page/chats?${new URLSearchParams({ ...(filter && { user: filter }), limit: String(limit) })}`),
    [...inputs, usePulse()],
  );
  const all = [
    ...(threads.value?.threads ?? []).map((thread): Listed => ({ ...thread, kind: "thread" })),
    ...(chats.value?.chats ?? []).map((chat): Listed => ({ ...chat, kind: "chat" })),
  ].sort((a, b) => b.updatedAt - a.updatedAt);
  const hasMore = all.length > limit || threads.value?.more || chats.value?.more;
  const error = chats.error ?? threads.error;
  const isLoaded = threads.value && chats.value;

  return (
    <div class="stack">
      <input
        type="search"
        aria-label={own.filter}
        placeholder={own.filter}
        onInput={({ currentTarget }) => setQuery({ filter: currentTarget.value.trim(), limit: PAGE })}
      />
      {error && <p class="notice">{explain(error)}</p>}
      {all.length === 0 && !error && (
        <Empty>{!isLoaded ? t.loading : filter ? own.noMatches : `${own.none} ${own.byKey}`}</Empty>
      )}
      {all.length === 0 && isLoaded && !filter && (
        <button type="button" onClick={askForAccess}>
          {own.giveKey}
        </button>
      )}
      {threads.value?.among && <small>{own.among(number(threads.value.among))}</small>}
      <nav class="items" aria-label={t.conversations}>
        {all.slice(0, limit).map((item) => (
          <Item key={item.kind + item.id} {...item} />
        ))}
      </nav>
      {hasMore && limit < MOST && (
        <button type="button" onClick={() => setQuery({ filter, limit: limit + PAGE })}>
          {t.more}
        </button>
      )}
    </div>
  );
}

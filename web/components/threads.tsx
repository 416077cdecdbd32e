import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { PageThreads } from "../../src/server/page/protocol.js";
import { deleteThread, exportThread, openThread, threadsVersion } from "../actions.js";
import { call } from "../api.js";
import { scene } from "../scene.js";
import { SearchDialog } from "../search/dialog.js";
import { language, number, texts } from "../texts/index.js";
import { useRequest } from "../use-request.js";
import { Dialog, Empty } from "./controls.js";

const PAGE = 50;

export function ThreadList(): VNode {
  const t = texts.value;
  const [{ prefix, limit }, setQuery] = useState({ prefix: "", limit: PAGE });
  const path = `page/threads?${new URLSearchParams({ prefix, limit: String(limit) })}`;
  const { value, error } = useRequest(() => call<PageThreads>(path), [path, threadsVersion.value]);
  const date = new Intl.DateTimeFormat(language.value, { dateStyle: "medium", timeStyle: "short" });
  return (
    <div class="stack">
      <input
        type="search"
        aria-label={t.filterThreads}
        placeholder={t.filterThreads}
        onInput={({ currentTarget }) => setQuery({ prefix: currentTarget.value, limit: PAGE })}
      />
      {!value?.threads.length && <Empty>{error ?? (!value ? t.loading : prefix ? t.noMatches : t.noThreads)}</Empty>}
      <div class="items">
        {value?.threads.map(({ id, length, updatedAt }) => (
          <button key={id} type="button" aria-current={id === scene.value?.thread} onClick={() => openThread(id)}>
            <b>{id}</b>
            <small>
              {t.messageCount(number(length))} · {date.format(updatedAt)}
            </small>
          </button>
        ))}
      </div>
      {value?.more && (
        <button type="button" onClick={() => setQuery({ prefix, limit: limit + PAGE })}>
          {t.more}
        </button>
      )}
    </div>
  );
}

export function ThreadActions({ thread }: { thread: string }): VNode {
  const t = texts.value;
  const [dialog, setDialog] = useState<"search" | "delete">();
  const close = (): void => setDialog(undefined);
  function run(): void {
    close();
    void deleteThread(thread);
  }
  return (
    <>
      <button type="button" onClick={() => setDialog("search")}>
        {t.search}
      </button>
      <button type="button" onClick={() => exportThread(thread)}>
        {t.export}
      </button>
      <button type="button" class="danger" onClick={() => setDialog("delete")}>
        {t.delete}
      </button>
      {dialog === "search" && <SearchDialog lines={scene.value?.lines ?? []} onClose={close} />}
      {dialog === "delete" && (
        <Dialog title={t.deleteTitle} onClose={close} submit={{ label: t.delete, danger: true, run }}>
          <p class="mono">{thread}</p>
          <p>{t.deleteBody}</p>
        </Dialog>
      )}
    </>
  );
}

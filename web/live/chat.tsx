import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { PageChat } from "../../src/server/page/protocol.js";
import { attempt, show, threadsVersion } from "../actions.js";
import { call } from "../api.js";
import { Alert, Dialog, Empty } from "../components/controls.js";
import { explain } from "../failures/explain.js";
import { RecordEditor } from "../record/editor.js";
import { recordTexts } from "../record/texts.js";
import { done } from "../scene.js";
import { dateTime, number, texts } from "../texts/index.js";
import { useRequest } from "../use-request.js";
import { LastRequest } from "./last-request.js";
import { liveTexts } from "./texts.js";
import { usePulse } from "./use-pulse.js";

function Erase({ path, name, kind }: { path: string; name: string; kind: "erase" | "eraseCustomer" }): VNode {
  const t = liveTexts.value;
  const [asking, ask] = useState(false);
  function run(): Promise<void> {
    ask(false);
    return attempt(async () => {
      const { deleted } = await call<{ deleted: boolean | number }>(path, undefined, { method: "DELETE" });
      threadsVersion.value++;
      show(undefined);
      done.value = t.erased(number(Number(deleted)));
    });
  }
  return (
    <>
      <button type="button" class="danger" onClick={() => ask(true)}>
        {t[kind]}
      </button>
      {asking && (
        <Dialog title={t[`${kind}Title`]} onClose={() => ask(false)} submit={{ label: t[kind], danger: true, run }}>
          <p class="mono">{name}</p>
          <p>
            {t.eraseBody} {kind === "eraseCustomer" && t.threadsGo}
          </p>
        </Dialog>
      )}
    </>
  );
}

/** A conversation that an app sends through the proxy. The app keeps the messages, and the server the record. */
export function LiveChat({ id }: { id: string }): VNode {
  const [t, own] = [texts.value, liveTexts.value];
  const [corrections, setCorrections] = useState(0);
  const { value, error, last } = useRequest(
    () => call<PageChat>(`page/live?${new URLSearchParams({ id })}`),
    [corrections, usePulse()],
  );
  // A passing failure must not take away a correction that is being typed.
  const chat = error?.code === "chat_not_found" ? undefined : (value ?? last);
  const failure = error && <Alert>{explain(error)}</Alert>;
  if (!chat) return failure || <Empty>{t.loading}</Empty>;

  const { user, model, length, updatedAt } = chat;
  const path = `v1/chats/${encodeURIComponent(id)}`;
  return (
    <>
      {failure}
      <div class="row wrap">
        <div class="heading grow">
          <h1>{user === null ? own.noCustomer : own.customer(user)}</h1>
          <small>{[model, t.messageCount(number(length)), dateTime(updatedAt), id].filter(Boolean).join(" · ")}</small>
        </div>
        <div class="row wrap actions">
          <Erase kind="erase" path={path} name={id} />
          {user !== null && <Erase kind="eraseCustomer" path={`v1/users/${encodeURIComponent(user)}`} name={user} />}
        </div>
      </div>
      <div class="panes live">
        <section class="card pane">
          <header class="row">
            <h2>{recordTexts.value.record}</h2>
          </header>
          <RecordEditor record={chat} path={path} onCorrected={() => setCorrections((count) => count + 1)} />
        </section>
        <LastRequest chat={chat} />
      </div>
    </>
  );
}

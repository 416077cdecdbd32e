import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { PageInfo } from "../../src/server/page/protocol.js";
import { newChat, playSample, show, sidebar, threadsVersion } from "../actions.js";
import { followAddress } from "../address.js";
import { accessPrompt, call } from "../api.js";
import { explain } from "../failures/explain.js";
import { FileDialog } from "../files/dialog.js";
import { openFile, pickFile, reading } from "../files/open.js";
import { LiveChat } from "../live/chat.js";
import { ConversationList } from "../live/list.js";
import { done, liveChat, notice, scene } from "../scene.js";
import { canChat, info } from "../settings.js";
import { chooseLanguage, language, texts } from "../texts/index.js";
import { useRequest } from "../use-request.js";
import { AccessButton, AccessDialog } from "./access-dialog.js";
import { Alert, Choice } from "./controls.js";
import { SettingsForm } from "./settings-form.js";
import { Workspace } from "./workspace.js";

const STARTS = [
  ["sample", playSample, "M8 5v14l11-7z"],
  ["file", pickFile, "M12 15V4m-4 4 4-4 4 4M5 15v4h14v-4"],
  ["chat", newChat, "M4 5h16v11H10l-4 4v-4H4z"],
  ["live", () => setSidebar("threads"), "M3 12h4l3-7 4 14 3-7h4"],
] as const;

function Icon({ drawing }: { drawing: string }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={drawing} />
    </svg>
  );
}

/** The ways to begin: as cards on the empty page, and as buttons in the bar once something is open. */
function Starts({ large }: { large?: boolean }): VNode {
  const t = texts.value;
  return (
    <div class={large ? "starts large" : "starts"}>
      {STARTS.map(([name, start, drawing]) => {
        if (name === "live" && !(large && info.value?.upstream)) return null;
        const disabled = name === "chat" && !canChat.value;
        const hint = disabled ? t.noModel : t[`${name}Hint`];
        return (
          <button key={name} type="button" title={large ? undefined : hint} disabled={disabled} onClick={start}>
            <Icon drawing={drawing} />
            <b>{t[name]}</b>
            {large && <small>{hint}</small>}
          </button>
        );
      })}
    </div>
  );
}

function Bar(): VNode {
  const t = texts.value;
  const { tab, open } = sidebar.value;
  return (
    <header class="top row">
      <button
        type="button"
        class="quiet menu"
        aria-label={t.menu}
        aria-expanded={open}
        onClick={() => setSidebar(tab, !open)}
      >
        <Icon drawing={open ? "m6 6 12 12M18 6 6 18" : "M4 7h16M4 12h16M4 17h16"} />
      </button>
      <button type="button" class="quiet brand" aria-label="Summarizer node" onClick={() => show(undefined)}>
        <img src="icon.svg" alt="" />
        <span>Summarizer node</span>
      </button>
      {(scene.value || liveChat.value) && <Starts />}
      <span class="grow" />
      <AccessButton />
      <Choice label={t.language} options={{ es: "ES", en: "EN" }} value={language.value} onChange={chooseLanguage} />
    </header>
  );
}

function setSidebar(tab: "settings" | "threads", open = true): void {
  sidebar.value = { tab, open };
  threadsVersion.value++;
}

export function App(): VNode {
  const t = texts.value;
  const [attempts, setAttempts] = useState(0);
  const [dragging, setDragging] = useState(false);
  const { error } = useRequest(async () => {
    info.value = await call<PageInfo>("page/info");
  }, [attempts]);
  const isReady = Boolean(info.value);
  useLayoutEffect(() => (isReady ? followAddress() : undefined), [isReady]);
  const main = useRef<HTMLElement>(null);
  // On a phone, what is opened would otherwise begin as far down as the last thing was read.
  useLayoutEffect(() => void main.current?.scrollTo(0, 0), [liveChat.value, scene.value?.kind, scene.value?.title]);
  const { tab, open } = sidebar.value;

  function drag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setDragging(event.type === "dragover");
    const [file] = event.dataTransfer.files;
    if (event.type === "drop" && file && info.value) void openFile(file);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: a button opens files too.
    <div class={open ? "app open" : "app"} onDragOver={drag} onDragLeave={drag} onDrop={drag}>
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        {t.skip}
      </button>
      <Bar />
      {info.value && (
        <aside class="stack">
          <Choice
            label={t.menu}
            options={{ settings: t.settings, threads: t.conversations }}
            value={tab}
            onChange={setSidebar}
          />
          <div hidden={tab !== "settings"}>
            <SettingsForm />
          </div>
          {tab === "threads" && <ConversationList />}
        </aside>
      )}
      <main ref={main} tabIndex={-1}>
        {reading.value && <progress aria-label={t.loading} />}
        {notice.value && <Alert>{notice.value()}</Alert>}
        {done.value && (
          <p class="notice calm" role="status">
            {done.value}
          </p>
        )}
        {liveChat.value ? (
          <LiveChat key={liveChat.value} id={liveChat.value} />
        ) : scene.value ? (
          <Workspace scene={scene.value} />
        ) : (
          <div class="welcome">
            <h1>{t.tagline}</h1>
            <p>{info.value ? t.intro : accessPrompt.value ? t.tokenBody : error ? explain(error) : t.loading}</p>
            {info.value && <Starts large />}
            {error && !info.value && (
              <button type="button" onClick={() => setAttempts(attempts + 1)}>
                {t.retry}
              </button>
            )}
          </div>
        )}
      </main>
      {dragging && <div class="drop">{t.drop}</div>}
      {accessPrompt.value && <AccessDialog />}
      <FileDialog />
    </div>
  );
}

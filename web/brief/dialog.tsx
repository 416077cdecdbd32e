import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Brief } from "../../src/core/engine/brief.js";
import type { PageFailure } from "../../src/server/page/protocol.js";
import { checkSettings } from "../actions.js";
import { call, failureOf } from "../api.js";
import { Alert, Dialog, Empty } from "../components/controls.js";
import { CopyButton } from "../components/copy-button.js";
import { explain } from "../failures/explain.js";
import { serverModel, settingsFor, upstreamModel } from "../settings.js";
import { texts } from "../texts/index.js";
import { WarningNote } from "../why/warning.js";
import { briefTexts } from "./texts.js";

function Written({ brief: { text, warnings } }: { brief: Brief }): VNode {
  const t = briefTexts.value;
  const block = useRef<HTMLParagraphElement>(null);
  return (
    <>
      {warnings.some(({ code }) => code === "model_failed" || code === "stand_in") && <Alert>{t.failed}</Alert>}
      {warnings.map((warning) => (
        <WarningNote key={warning.message} warning={warning} />
      ))}
      {text ? (
        <section class="block summary brief">
          <header class="row">
            <h3 class="grow">{t.brief}</h3>
            <CopyButton text={text} shownIn={block} />
          </header>
          <p ref={block} dir="auto">
            {text}
          </p>
        </section>
      ) : (
        <Empty>{t.empty}</Empty>
      )}
    </>
  );
}

/** A brief may be a paid call, so none is written until it is asked for, and closing stops it. */
export function BriefDialog({ thread, onClose }: { thread: string; onClose(): void }): VNode {
  const t = briefTexts.value;
  const [focus, setFocus] = useState("");
  const [{ writing, brief, error }, setState] = useState<{ writing?: true; brief?: Brief; error?: PageFailure }>({});
  const open = useMemo(() => new AbortController(), []);
  useEffect(() => () => open.abort(), []);
  const settings = settingsFor("chat");
  const author = settings.model === "server" ? serverModel.value : undefined;

  async function write(): Promise<void> {
    if (!checkSettings()) return onClose();
    setState({ writing: true });
    const body = {
      thread,
      focus: focus.trim() || undefined,
      settings,
      upstreamModel: upstreamModel.value || undefined,
    };
    try {
      setState({ brief: await call<Brief>("page/brief", body, { signal: open.signal }) });
    } catch (failure) {
      setState({ error: failureOf(failure) });
    }
  }

  return (
    <Dialog title={t.brief} onClose={onClose}>
      <small>{t.hint}</small>
      {/* Only a model can follow a focus. */}
      {author && (
        <label class="field">
          {t.focus}
          <input value={focus} onInput={({ currentTarget }) => setFocus(currentTarget.value)} />
        </label>
      )}
      <div class="row">
        <small class="grow">{t.model(author ?? texts.value.extractive)}</small>
        <button type="submit" class="primary" aria-live="polite" disabled={writing} onClick={write}>
          {writing ? t.writing : t.write}
        </button>
      </div>
      {error && <Alert>{explain(error)}</Alert>}
      {brief && <Written brief={brief} />}
    </Dialog>
  );
}

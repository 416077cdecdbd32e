import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { stop } from "../actions.js";
import { explain } from "../failures/explain.js";
import type { Scene } from "../scene.js";
import { info } from "../settings.js";
import { number, texts } from "../texts/index.js";
import { changeDraft, draftOf } from "./drafts.js";
import { moveToNewChat, pendingOf, sendDraft, tryAgain } from "./send.js";
import { chatTexts } from "./texts.js";

/** A local or a reasoning model may well take longer, so the page says so and goes on waiting. */
const STALL_SECONDS = 20;

function useStall({ activity, reply, turns, settings }: Scene): boolean {
  const [stalled, setStalled] = useState(false);
  useEffect(() => {
    setStalled(false);
    if (!settings || (activity !== "loading" && activity !== "replying")) return;
    const timer = setTimeout(() => setStalled(true), STALL_SECONDS * 1000);
    return () => clearTimeout(timer);
  }, [activity, reply, turns, settings]);
  return stalled;
}

/** What went wrong stands between the last message and the box, where the user is looking. */
function Outcome({ scene }: { scene: Scene }): VNode | null {
  const [t, own] = [texts.value, chatTexts.value];
  const stalled = useStall(scene);
  const { activity, trouble } = scene;
  const waits = pendingOf(scene);
  const kind = activity ? undefined : (trouble?.kind ?? waits);
  if (!kind && !(stalled && activity)) return null;
  const isCalm = kind === "unanswered" || kind === "unconfirmed" || kind === "stopped";
  return (
    <div class={isCalm ? "outcome calm row wrap" : "outcome row wrap"}>
      <p class="grow" role={kind === "unanswered" ? undefined : "alert"}>
        {kind ? own.troubles[kind] : own.stalled(number(STALL_SECONDS))} <span lang="en">{trouble?.detail}</span>
        {trouble?.failure && explain(trouble.failure)}
      </p>
      {kind === "deleted" ? (
        <button type="button" onClick={() => moveToNewChat(scene)}>
          {own.moveToNewChat}
        </button>
      ) : (
        waits && (
          <button type="button" onClick={() => tryAgain(scene)}>
            {t.retry}
          </button>
        )
      )}
    </div>
  );
}

export function Composer({ scene }: { scene: Scene }): VNode {
  const t = texts.value;
  const { thread, activity, trouble, lines, settings } = scene;
  const { text } = draftOf(thread);
  const form = useRef<HTMLFormElement>(null);
  const ready = text.trim() !== "" && !activity;
  useEffect(() => {
    if (lines.length === 0 && !activity) form.current?.querySelector("textarea")?.focus();
  }, []);
  useEffect(() => {
    if (!settings) return;
    // The box comes last, since a phone's keyboard may leave no room for the whole pane.
    for (const part of [form.current?.parentElement, form.current]) part?.scrollIntoView({ block: "nearest" });
  }, [activity, trouble]);

  function send(event: Event): void {
    event.preventDefault();
    if (ready) void sendDraft(scene);
  }

  return (
    <form ref={form} class="composer" onSubmit={send}>
      <Outcome scene={scene} />
      <div class="row">
        <textarea
          class="grow"
          rows={1}
          aria-label={t.message}
          placeholder={t.message}
          value={text}
          onInput={({ currentTarget }) => changeDraft(thread, { text: currentTarget.value })}
          onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && send(event)}
        />
        {activity && settings ? (
          // A double click on Send must not stop what it has just begun.
          <button key="stop" type="button" onClick={({ detail }) => detail < 2 && stop()}>
            {t.stop}
          </button>
        ) : (
          <button key="send" type="submit" class="primary" disabled={!ready}>
            {t.send}
          </button>
        )}
      </div>
      {!info.value?.caller && lines.length === 0 && !activity && <small>{chatTexts.value.keyless}</small>}
    </form>
  );
}

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { StoredSummary } from "../../src/core/engine/stored-summary.js";
import type { PageFailure } from "../../src/server/page/protocol.js";
import { call, failureOf } from "../api.js";
import { Alert } from "../components/controls.js";
import { explain } from "../failures/explain.js";
import { number, texts } from "../texts/index.js";
import { type Correct, Facts, Pins } from "./facts.js";
import { recordTexts } from "./texts.js";

export type ShownRecord = Omit<StoredSummary, "summary"> & { summary?: string | null };

function Summary({ text, messages, correct }: { text: string; messages: number; correct: Correct }): VNode {
  const [t, own] = [texts.value, recordTexts.value];
  const [draft, setDraft] = useState<{ text: string; of: string }>();
  async function save(summary: string): Promise<void> {
    if (await correct({ summary })) setDraft(undefined);
  }
  return (
    <section class="block summary">
      <header class="row wrap">
        <h3>{t.sections.summary}</h3>
        <small class="grow">{t.standsFor(t.messageCount(number(messages)))}</small>
        <button type="button" class="link" onClick={() => setDraft(draft ? undefined : { text, of: text })}>
          {draft ? t.cancel : own.correct}
        </button>
      </header>
      {draft && draft.of !== text && <p class="notice">{own.changedMeanwhile}</p>}
      {draft?.of !== text && <p dir="auto">{text}</p>}
      {draft && (
        <>
          <textarea
            aria-label={t.sections.summary}
            value={draft.text}
            onInput={({ currentTarget }) => setDraft({ ...draft, text: currentTarget.value })}
          />
          <button type="button" class="primary" disabled={!draft.text.trim()} onClick={() => save(draft.text)}>
            {own.save}
          </button>
        </>
      )}
    </section>
  );
}

interface Props {
  record: ShownRecord;
  /** The thread or chat in the REST API. */
  path: string;
  onCorrected(record: ShownRecord): void;
}

/** The record of a thread or of a proxy's chat, with the means to correct it. */
export function RecordEditor({ record, path, onCorrected }: Props): VNode {
  const t = recordTexts.value;
  const { summary, summarizedMessages, factsText, pins } = record;
  const [error, setError] = useState<PageFailure>();
  const correct: Correct = async (correction) => {
    setError(undefined);
    try {
      onCorrected(await call<ShownRecord>(`${path}/correct`, correction));
      return true;
    } catch (failure) {
      setError(failureOf(failure));
      return false;
    }
  };
  return (
    <div class="record">
      {error && <Alert>{explain(error)}</Alert>}
      <small>{summarizedMessages > 0 ? t.recordHint : t.nothingYet}</small>
      {summarizedMessages > 0 && <Summary text={summary ?? ""} messages={summarizedMessages} correct={correct} />}
      <Pins pins={pins} correct={correct} />
      <Facts factsText={factsText} pins={pins} correct={correct} />
    </div>
  );
}

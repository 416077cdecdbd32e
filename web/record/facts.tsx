import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Correction } from "../../src/engine/correct.js";
import { DAY_LINE, linesOf, NO_DAY } from "../../src/state/record.js";
import { texts } from "../texts/index.js";
import { recordTexts } from "./texts.js";

/** Resolves to whether the change was made. */
export type Correct = (correction: Correction) => Promise<boolean>;

const SECTIONS = ["version1", "fragments", "requests", "files", "quotes", "lookups", "values"] as const;
/** Stands among the user's messages for those that are not listed. */
const LEFT_OUT = /^» \(\d+ left out\)$/;

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

function Fact({ line, pin, pins, correct }: { line: string; pin?: string; pins: string[]; correct: Correct }): VNode {
  const t = recordTexts.value;
  const [asking, ask] = useState(false);
  const text = line.slice(2);
  const isPinned = pin !== undefined && pins.includes(pin);
  return (
    <li class={line.startsWith(" ") ? "fact inner" : "fact"}>
      <p dir="auto">{text}</p>
      {isPinned && <span class="badge">{t.pinned}</span>}
      {pin !== undefined && !isPinned && (
        <button type="button" class="link" onClick={() => correct({ pin: [pin] })}>
          {t.pin}
        </button>
      )}
      <button type="button" class="link" aria-expanded={asking} onClick={() => ask(!asking)}>
        {asking ? texts.value.cancel : t.remove}
      </button>
      {asking && (
        <div class="row wrap" ref={reveal}>
          <small class="grow">{t.removeHint}</small>
          <button
            type="button"
            class="danger"
            onClick={() => correct({ remove: [text], unpin: isPinned ? [pin] : [] })}
          >
            {t.removeForGood}
          </button>
        </div>
      )}
    </li>
  );
}

/** The quotes, rows and values, under their headings and days. */
export function Facts({ factsText, pins, correct }: { factsText: string; pins: string[]; correct: Correct }): VNode[] {
  return SECTIONS.flatMap((section) => {
    let day = NO_DAY;
    const rows = linesOf(`\n\n${factsText}`, section).map((line, at) => {
      if (DAY_LINE.test(line)) day = line;
      if (line === day || LEFT_OUT.test(line)) {
        return (
          <li key={at}>
            <small>{line}</small>
          </li>
        );
      }
      // A pin stands under no day, and "next Friday" means nothing without one. A row means nothing without its heading.
      const pin = section === "quotes" ? (day === NO_DAY ? "" : `(${day}) `) + line.slice(2) : undefined;
      return <Fact key={`${at} ${line}`} line={line} pin={pin} pins={pins} correct={correct} />;
    });
    if (rows.length === 0) return [];
    return (
      <section key={section} class="block facts">
        <h3>{recordTexts.value.sections[section]}</h3>
        <ul>{rows}</ul>
      </section>
    );
  });
}

export function Pins({ pins, correct }: { pins: string[]; correct: Correct }): VNode {
  const t = recordTexts.value;
  const [note, setNote] = useState("");
  async function add(): Promise<void> {
    if (await correct({ pin: [note.trim()] })) setNote("");
  }
  return (
    <section class="block recall pins">
      <h3>{t.sections.pins}</h3>
      <ul>
        {pins.map((pin) => (
          <li key={pin} class="fact">
            <p dir="auto">{pin}</p>
            <button type="button" class="link" onClick={() => correct({ unpin: [pin] })}>
              {t.unpin}
            </button>
          </li>
        ))}
      </ul>
      <div class="row">
        <textarea
          class="grow"
          rows={1}
          aria-label={t.note}
          placeholder={t.note}
          value={note}
          onInput={({ currentTarget }) => setNote(currentTarget.value)}
        />
        <button type="button" disabled={!note.trim()} onClick={add}>
          {t.pin}
        </button>
      </div>
    </section>
  );
}

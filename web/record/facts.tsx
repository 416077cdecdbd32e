import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Correction } from "../../src/core/engine/correct.js";
import { DAY_LINE, isDayLine, linesOf, NO_DAY, type Section } from "../../src/core/state/record.js";
import { findValues } from "../../src/core/values/find.js";
import { texts } from "../texts/index.js";
import { recordTexts } from "./texts.js";

/** Resolves to whether the change was made. */
export type Correct = (correction: Correction) => Promise<boolean>;

const SECTIONS = ["earlier", "requests", "files", "notes", "quotes", "lookups", "values"] as const;
/** Stands among the user's messages for those that are not listed. */
const LEFT_OUT = /^» \(\d+ left out\)$/;

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

/** The values of a line such as `user: order; email ana@example.com`. A label stands before the first of its kind. */
function valuesIn(line: string): string[] {
  const groups = line.slice(line.lastIndexOf(": ") + 2).split("; ");
  return groups.flatMap((group) => {
    const [labelled = "", ...rest] = group.split(", ");
    const known = findValues(labelled).findLast(({ value }) => labelled.endsWith(value));
    return [known?.value ?? labelled.slice(labelled.lastIndexOf(" ") + 1), ...rest];
  });
}

/** What pinning a line would pin. A row means nothing without its heading, so it cannot be pinned. */
function pinOf(section: Section, text: string, day: string): string | undefined {
  // A note that is pinned by its own text is not sent twice.
  if (section === "notes" || section === "earlier") return text;
  // A pin stands under no day, and "next Friday" means nothing without one.
  if (section === "quotes") return day !== NO_DAY && DAY_LINE.test(day) ? `(${day}) ${text}` : text;
  return undefined;
}

/** A day's heading in the page's language. */
function dayName(line: string): string {
  const { noDay, weekdays } = recordTexts.value;
  if (line === NO_DAY) return noDay;
  return DAY_LINE.test(line) ? line.replace(/^\w{3}/, (weekday) => weekdays[weekday] ?? weekday) : line;
}

interface FactProps {
  line: string;
  pin: string | undefined;
  /** Those that can be removed one at a time. */
  values: string[];
  pins: string[];
  correct: Correct;
}

function Fact({ line, pin, values, pins, correct }: FactProps): VNode {
  const t = recordTexts.value;
  const text = line.slice(2);
  const [removing, setRemoving] = useState<string>();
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
      <button
        type="button"
        class="link"
        aria-expanded={!!removing}
        onClick={() => setRemoving(removing ? undefined : text)}
      >
        {removing ? texts.value.cancel : t.remove}
      </button>
      {removing && (
        <div class="row wrap" ref={reveal}>
          <small class="grow">{t.removeHint}</small>
          {values.length > 1 && (
            <select aria-label={t.whatToRemove} onChange={({ currentTarget }) => setRemoving(currentTarget.value)}>
              <option value={text}>{t.wholeLine}</option>
              {values.map((value) => (
                <option key={value} value={value}>
                  {t.only(value)}
                </option>
              ))}
            </select>
          )}
          <button
            type="button"
            class="danger"
            onClick={() => correct({ remove: [removing], unpin: isPinned ? [pin] : [] })}
          >
            {t.removeForGood}
          </button>
        </div>
      )}
    </li>
  );
}

/** The notes, quotes, rows and values, under their headings and days. */
export function Facts({ factsText, pins, correct }: { factsText: string; pins: string[]; correct: Correct }): VNode[] {
  return SECTIONS.flatMap((section) => {
    let day = NO_DAY;
    const rows = linesOf(`\n\n${factsText}`, section).map((line, at) => {
      if (isDayLine(line)) day = line;
      if (line === day || LEFT_OUT.test(line)) {
        return (
          <li key={at}>
            <small>{dayName(line)}</small>
          </li>
        );
      }
      const pin = pinOf(section, line.slice(2), day);
      const values = section === "values" ? valuesIn(line) : [];
      return <Fact key={`${at} ${line}`} line={line} pin={pin} values={values} pins={pins} correct={correct} />;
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

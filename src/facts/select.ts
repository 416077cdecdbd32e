import type { CountTokens } from "../tokens/counter.js";
import { FACTS_HEADING } from "../window/record.js";
import { PINNED } from "./collect.js";
import type { Fact } from "./fact.js";
import { worth } from "./ledger.js";
import { occursIn } from "./values.js";
import { writeFacts } from "./write.js";

export interface Selection {
  text: string;
  /** The values that are neither listed nor visible. */
  omitted: number;
}

export interface Scene {
  /** What the model sees anyway: the summary and the recent messages. */
  visible: string;
  /** The number of messages summarized. */
  now: number;
}

/** An amount that was offered is not covered by the same amount standing for something else, so it needs its words. */
function isShown({ value, text, loose, key, weight }: Fact, shown: string): boolean {
  if (!occursIn(shown, value)) return false;
  if (!loose || key || weight < 6) return true;
  const word = text
    .slice(0, text.indexOf(value))
    .match(/\p{L}{4,}/gu)
    ?.at(-1);
  return !word || shown.toLowerCase().includes(word.toLowerCase());
}

/** Lists the facts likeliest to be needed that fit in `tokens`, heading included. */
export function selectFacts(facts: Fact[], { visible, now }: Scene, tokens: number, count: CountTokens): Selection {
  const hidden = facts.filter((fact) => !isShown(fact, visible));
  const spoken = new Map(facts.map((fact) => [fact.value, fact.score]));
  const interest = (id: string | undefined): number =>
    id === undefined ? 0 : occursIn(visible, id) ? 1 : Math.min(1, (spoken.get(id) ?? 0) / 12);
  const need = (fact: Fact): number =>
    (worth(fact, now) * (1 + interest(fact.subject) + (fact.row === fact.value ? 0 : interest(fact.row) / 2))) /
    (fact.source === PINNED ? 1 : Math.sqrt(count(fact.text) + 2));
  const ranked = hidden
    .map((fact) => ({ fact, need: need(fact) }))
    .sort((a, b) => b.need - a.need || b.fact.at - a.fact.at);

  const picked: Fact[] = [];
  const opened = new Set<string>();
  let shown = "";
  let free = tokens - count(FACTS_HEADING);
  for (const { fact } of ranked) {
    if (free < 3) break;
    // An amount or a date means nothing without the thing that it belongs to.
    const orphan = fact.loose && fact.row !== undefined && fact.row !== fact.subject && !occursIn(shown, fact.row);
    if (isShown(fact, shown)) continue;
    const owner = orphan ? facts.find(({ value }) => value === fact.row) : undefined;
    const added = owner ? [{ ...owner, ...placeOf(fact), text: owner.value }, fact] : [fact];
    const line = `${fact.at} ${fact.source}`;
    const label = opened.has(`${line} ${fact.key}`) ? "" : (fact.key ?? "");
    const head = opened.has(line) ? "" : `\n- ${fact.source} ${fact.subject ?? ""}`;
    const cost = count(`${head}, ${label} ${added.map(({ text }) => text).join(", ")}`);
    if (cost > free) continue;
    free -= cost;
    picked.push(...added);
    opened.add(line).add(`${line} ${fact.key}`);
    shown += `\n${added.map(({ text }) => text).join("\n")}\n${fact.subject ?? ""}`;
  }

  const order = new Map(facts.map((fact, index) => [fact, index]));
  const place = (fact: Fact, index: number): number =>
    order.get(fact) ?? (order.get(picked[index + 1] as Fact) ?? 0) - 0.5;
  const write = (): string =>
    writeFacts(
      picked
        .map((fact, index) => ({ fact, place: place(fact, index) }))
        .sort((a, b) => a.place - b.place)
        .map(({ fact }) => fact),
    );
  let text = write();
  while (text && count(FACTS_HEADING) + count(text) > tokens) {
    picked.pop();
    text = write();
  }
  return {
    text,
    omitted: new Set(hidden.filter(({ value }) => !occursIn(text, value)).map(({ value }) => value)).size,
  };
}

function placeOf({ at, source, row, subject }: Fact): Partial<Fact> {
  return { at, source, row, subject };
}

import type { Steps } from "../base/steps.js";
import { type Mention, writeMentions } from "../facts/mentions.js";
import { identifiersIn } from "../facts/scan.js";
import { clip } from "../messages/clip.js";
import type { Counter } from "../messages/counter.js";
import { createValueFinder } from "../values/find.js";

export const BARE_MARKER = "[…shortened…]";

/** In characters. An exchange may have hundreds of results this long, which every turn shortens alike. */
export const REMEMBERED_FROM = 2000;

/** The most of a shortened text that the values from its missing part may take. Past a few thousand, nobody reads them. */
export function valuesRoom(tokens: number): number {
  return Math.min(4000, Math.floor(tokens * 0.6));
}

/** The start and end of a text, around a marker that lists the identifiers of the rest. The same for the same input. */
export function shorteningText(text: string, tokens: number, counter: Counter): Steps<string> {
  return counter.memo.remember(text, `text in ${tokens}`, keepEnds(text, tokens, counter), REMEMBERED_FROM);
}

function* keepEnds(text: string, tokens: number, counter: Counter): Steps<string> {
  let identifiers: Mention[] | undefined;
  function* build(most: number): Steps<string> {
    const free = most - counter.text(`\n[…shortened from ${text.length} characters. Values left out: …]\n`);
    if (free < 8) return clip(text, most - counter.text(BARE_MARKER), counter.text) + BARE_MARKER;
    function* ends(both: number): Steps<[string, string]> {
      const start = clip(text, Math.ceil(both * 0.6), counter.text);
      yield;
      const end = clip(text, Math.floor(both * 0.4), counter.text, "end");
      yield;
      return [start, end];
    }
    identifiers ??= yield* identifiersIn(text, counter.memo);
    const forValues = valuesRoom(free);
    const values = listLeftOut(identifiers, (yield* ends(free - forValues)).join("\n"), forValues, counter);
    yield;
    const [start, end] = yield* ends(free - counter.text(values));
    return `${start}\n[…shortened from ${text.length} characters${values && `. Values left out: ${values}`}…]\n${end}`;
  }
  for (let most = tokens; most > 0; ) {
    const short = yield* build(most);
    const excess = (yield* counter.inSteps(short)) - tokens;
    if (excess <= 0) return short;
    most -= excess;
  }
  return BARE_MARKER;
}

/** The identifiers that `kept` lacks, as many as fit. */
export function listLeftOut(identifiers: Mention[], kept: string, tokens: number, counter: Counter): string {
  // Each takes two tokens at least, so there is no need to look further.
  const missing: Mention[] = [];
  const isKept = createValueFinder(kept);
  for (const mention of identifiers) {
    if (missing.length >= tokens / 2) break;
    if (!isKept(mention.value)) missing.push(mention);
  }
  const labelled = writeMentions(missing);
  if (counter.text(labelled) <= tokens) return labelled;
  // Labels are given up before an identifier is.
  const bare = missing.map(({ value }) => value);
  let free = tokens;
  const fitting = bare.filter((value) => {
    free -= counter.text(` ${value},`);
    return free >= 0;
  });
  return fitting.join(", ");
}

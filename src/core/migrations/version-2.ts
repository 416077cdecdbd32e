// Format 2 had no notes. It could hold a record of format 1, and quotes that the summary model had chosen.
import { type Fields, fieldsOf, isFields } from "../base/fields.js";
import { hashText } from "../messages/hash.js";
import { idOf, type Note, type Quote } from "../state/ledger.js";
import { linesOf, type RecordText } from "../state/record.js";
import { FRAGMENTS, renewRecord } from "./record.js";

type OldQuote = Quote & { kept?: boolean; standing?: number };

/** What is damaged stays as it is, and is refused. */
export function fromVersion2(state: Fields): Fields {
  const { checkpoints } = state;
  try {
    const renewed = (checkpoints as Fields[]).map(renewSaved);
    const { summary, edition } = fieldsOf(renewed.findLast(({ kind }) => kind === "checkpoint")?.digest);
    return { ...state, version: 3, checkpoints: renewed, ...(Number(edition) > 0 && { edited: { summary, edition } }) };
  } catch {
    return state;
  }
}

function renewSaved(saved: Fields): Fields {
  const { source, refused, lostPart, ...digest } = fieldsOf(saved.digest);
  const { fragments, fromVersion1: _old, tokensSaid: _said, ...ledger } = fieldsOf(digest.ledger);
  const quotes = ledger.quotes as OldQuote[];
  const view = isFields(saved.view) ? renewView(saved.view, quotes) : undefined;
  // A line of format 1 joins several fragments.
  const shown = view ? linesOf(String(view.facts), "notes").flatMap((line) => /^- (.*)/s.exec(line)?.[1] ?? []) : [];
  const isShown = (text: string): boolean => shown.some((line) => line.includes(text.replace(/^.*?: (\(\S+\) )?/, "")));
  const others = (fragments as { text: string }[]).map(({ text }) => text).filter((text) => !isShown(text));
  const notes = [...shown, ...others].map((text): Note => ({ text, day: FRAGMENTS, sources: [] }));
  return {
    ...saved,
    digest: {
      ...digest,
      authorship: { isExtractive: source === "extractive", refused, lostPart },
      ledger: {
        ...ledger,
        notes: [...notes, ...chosenQuotes(quotes)],
        quotes: quotes.map(({ kept: _kept, standing: _standing, ...quote }) => quote),
      },
    },
    ...(view && { view }),
  };
}

function renewView(old: Fields, quotes: Quote[]): Fields {
  const { fixedAt, hash, settingsKey, repeats, leftOut, cleared, lineKeys, sentAs } = old;
  const record = renewRecord(old as unknown as RecordText, old.version === 1);
  const shown = quotes.filter(({ text }) => record.facts.includes(text)).map(idOf);
  return {
    ...record,
    fixedAt,
    hash,
    settingsKey,
    repeats: { ...fieldsOf(repeats), leftOut },
    clearing: cleared ? { before: cleared, spared: [] } : undefined,
    listed: lineKeys && { lineKeys, quotes: shown, lost: [] },
    corrected: sentAs && { sentAs },
  };
}

/** Each becomes a firm note, with the sentences that it needs. */
function chosenQuotes(quotes: OldQuote[]): Note[] {
  return quotes
    .filter(({ kept }) => kept)
    .map((first): Note => {
      const group = new Set([first]);
      for (const { needs } of group) for (const quote of quotes) if (needs.includes(idOf(quote))) group.add(quote);
      const said = quotes.filter((quote) => group.has(quote));
      const text = said.map(({ speaker, text }) => `${speaker}: ${JSON.stringify(text)}`).join(" → ");
      const sources = said.map((quote) => hashText(quote.text).slice(0, 16));
      return { text, ...(first.day && { day: first.day }), isFirm: true, sources };
    });
}

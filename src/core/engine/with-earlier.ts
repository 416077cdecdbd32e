import { withoutDeleted } from "../facts/earlier.js";
import { STRUCK } from "../facts/remove.js";
import { exactValuesIn } from "../facts/sourced.js";
import { withoutTexts } from "../secrets/mask.js";
import type { Digest } from "../state/checkpoint.js";
import { ledgerOf } from "../state/checks.js";
import type { Earlier } from "../state/conversation.js";
import { occursIn } from "../values/find.js";

/** The digest with the notes that its conversation is to have of earlier ones. It is the same object if it has them. */
export async function withEarlier(
  digest: Digest,
  earlier: Earlier | undefined,
  work: Parameters<Earlier["notes"]>[0],
): Promise<Digest> {
  if (!earlier) return digest;
  if (digest.messages > 0 || digest.ledger.openedFor === earlier.key) return withoutCarried(digest, earlier.isDeleted);
  const notes = await earlier.notes(work);
  if (notes.length + digest.ledger.notes.length === 0) return digest;
  // The first message then says how long ago they were.
  const days = notes
    .flatMap(({ day }) => day?.slice(4) ?? [])
    .sort()
    .slice(-1);
  return { ...digest, held: { ...digest.held, days }, ledger: { ...digest.ledger, notes, openedFor: earlier.key } };
}

/** Without the notes of deleted conversations, and without their values, which the model may have put in the summary. */
export function withoutCarried(digest: Digest, isDeleted: Earlier["isDeleted"]): Digest {
  const ledger = ledgerOf(digest);
  const notes = withoutDeleted(ledger.notes, isDeleted);
  if (notes.length === ledger.notes.length) return digest;
  const own = [...notes, ...ledger.values, ...ledger.quotes].map(({ text }) => text).join("\n");
  const gone = ledger.notes.filter((note) => !notes.includes(note)).flatMap(({ text }) => exactValuesIn(text));
  const values = gone.map(({ value }) => value).filter((value) => !occursIn(own, value));
  return { ...digest, summary: withoutTexts(digest.summary, values, STRUCK), ledger: { ...ledger, notes } };
}

import type { Entry } from "../../core/messages/formats/format.js";
import { canonical } from "../../core/messages/hash.js";

/** A message, read and counted. */
export interface Sized {
  entry: Entry;
  tokens: number;
}

/**
 * The tokens at the end of an input that the next one does not repeat. A cache mark that moved is no change. Thinking
 * that was removed is one, and shows in the size.
 */
export function tokensNotRepeated(input: readonly Sized[], next: readonly Sized[]): number {
  const changed = input.findIndex((one, at) => {
    const other = next[at];
    return one !== other && !(one.tokens === other?.tokens && canonical(one.entry) === canonical(other.entry));
  });
  return changed < 0 ? 0 : input.slice(changed).reduce((sum, { tokens }) => sum + tokens, 0);
}

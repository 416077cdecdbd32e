import type { LongResult } from "../messages/pointers.js";

/** Messages before the cut that are sent again after the record, by position. */
export interface Repeats {
  /** The user messages that open the live request. They are sent as they are. */
  asked: number[];
  /** Other messages with words of the user's that belong to it. Their text is joined to it. */
  added: number[];
  /** Instructions, loaded tools, a provider's compaction, and calls that later messages need. */
  standing: number[];
  /** Calls and results among those, by their keys, for whose sake an exchange is repeated. Its other large ones become lines. */
  only?: string[];
  /** How many messages of each kind should have been repeated, and could not be. */
  leftOut?: { requests: number; standing: number; calls: number };
}

/** The user's newest request, as far as the conversation has been followed. */
export interface LiveRequest extends Pick<Repeats, "asked" | "added"> {
  stage: "asked" | "working" | "answered";
}

/** What a digest notes of the messages before its cut, so that they need not be gone through again. */
export interface Held extends LiveRequest, Repeats {
  /** The messages that had a mark for the provider's cache. */
  marked: number[];
  /** Whether one of them was a source for citations, which count sources by their place. */
  hadSource?: boolean;
  /** The calls that steer a run, with their results. */
  steering?: number[];
  /** In a run: where the long results are, in case a later one only points at them. */
  long?: LongResult[];
  /** The time of the user's first message on each of the last few days. */
  days?: string[];
}

export function emptyHeld(): Held {
  return { ...noRepeats(), stage: "answered", marked: [] };
}

export function noRepeats(): Repeats {
  return { asked: [], added: [], standing: [] };
}

export function positionsOf({ asked, added, standing }: Repeats): number[] {
  return [...asked, ...added, ...standing];
}

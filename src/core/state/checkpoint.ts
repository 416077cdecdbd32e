import type { Clearing } from "../messages/cleared.js";
import type { ResultMark } from "../messages/results.js";
import { emptyHeld, type Held, type Repeats } from "./held.js";
import { emptyLedger, type Ledger } from "./ledger.js";
import type { RecordText } from "./record.js";

/** What was made of the messages before a cut: their summary and ledger. Positions start after the system prompt. */
export interface Digest {
  /** The cut: the first message that is still sent as it is. */
  firstKept: number;
  /**
   * The first message that the summary model has not read. It is before the cut while the model is failing, and `standIn`
   * speaks for the rest. It is after the cut when the model has read ahead, so that the next cut needs no call.
   */
  firstUnread: number;
  /** The hash of the messages before those two positions, whichever is later. After an edit it no longer matches. */
  hash: string;
  summary: string;
  standIn?: string;

  /** All the messages behind the summary and their tokens, those of replaced histories included. */
  messages: number;
  tokens: number;
  /** It has had the same messages as `hash`. */
  ledger: Ledger;
  /** How many times a person has replaced the summary. Whatever was written from an earlier edition is not used. */
  edition: number;
  authorship?: Authorship;
  held: Held;
  /** The caller asked for it, so it is used even while the whole conversation would fit. */
  forced?: boolean;
}

/** What writing the summary has shown so far. */
export interface Authorship {
  /** Whether it was picked from the messages, with no model. */
  isExtractive?: boolean;
  /** Whether the summary model has answered in the form. From then on, an answer without it is a failure. */
  usesForm?: boolean;
  /** The ledger's numbers for the messages that the summary model would not take. It is not shown their quotes either. */
  refused?: number[];
  /** The summary was written in parts, and the oldest had to go. */
  lostPart?: boolean;
}

/** How a digest is shown. It is fixed when first shown, so that the prefix holds still. */
export interface View extends RecordText {
  /** The length of the conversation when it was fixed, and the hash of those messages. */
  fixedAt: number;
  hash: string;
  /** Stands for the settings, pins and removals that it may be sent with again. Without one, it is made anew. */
  settingsKey?: string | undefined;
  /** The size of the system prompt that it was made beside. */
  systemTokens?: number;
  repeats: Repeats;
  clearing?: Clearing | undefined;
  /** Absent where the record was read back from its text, so that no more is known of it. */
  listed?: Listed | undefined;
  corrected?: Corrected | undefined;
}

/** What is behind a view's facts. */
export interface Listed {
  /** For each line, the keys by which what it shows is removed. */
  lineKeys: string[][];
  /** Its quotes, by `idOf`, since the same words may have been said twice. */
  quotes: string[];
  /** What there was no room for, of what a user would miss. */
  lost: string[];
}

export interface Corrected {
  /** The hashes of the record as it was last sent and stored, by which it is known if a host carries it forward. */
  sentAs: string[];
  /** Stands for the pins and removals that the corrected text is right for. */
  rightFor?: string | undefined;
}

/** A digest that the agent has been shown. It is empty where results have been cleared, and nothing summarized yet. */
export interface Checkpoint {
  kind: "checkpoint";
  digest: Digest;
  view: View;
  proof?: Proof;
}

/** A digest that was written ahead of need. The agent has not seen it, so it can be adopted or thrown away. */
export interface Draft {
  kind: "draft";
  digest: Digest;
  proof?: Proof;
}

export type Saved = Checkpoint | Draft;

/** What is noted, beside their hash, of the messages in a list that a checkpoint or draft was made of. */
export interface Proof {
  /** Their hash with their files and times. */
  exact: string;
  /** Their hash without their results, for the digest and for its view, and what those results were. */
  outline: string;
  viewOutline: string;
  results: ResultMark[];
}

export function emptyDigest(): Digest {
  return {
    firstKept: 0,
    firstUnread: 0,
    hash: "",
    summary: "",
    messages: 0,
    tokens: 0,
    ledger: emptyLedger(),
    edition: 0,

    held: emptyHeld(),
  };
}

/** The summary as the agent is to see it. */
export function summaryOf({ summary, standIn }: Digest): string {
  return summary && standIn ? `${summary}\n${standIn}` : summary || (standIn ?? "");
}

/** Whether messages have left the window that the summary model has yet to read. */
export function hasBacklog({ firstUnread, firstKept }: Digest): boolean {
  return firstUnread < firstKept;
}

/** The position up to which the digest has taken in messages. */
export function endOf({ firstKept, firstUnread }: Digest): number {
  return Math.max(firstKept, firstUnread);
}

/** The number that the ledger has, or will have, for the message at a position. */
export function numberAt(digest: Digest, position: number): number {
  return digest.ledger.messages + 1 + position - endOf(digest);
}

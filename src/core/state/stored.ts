import { SummarizerError } from "../base/errors.js";
import type { Checkpoint, Draft, Saved } from "./checkpoint.js";
import { damaged, isRepeats, isSaved } from "./checks.js";
import type { Beginning } from "./conversation.js";
import type { Repeats } from "./held.js";
import { count, listOf, optional, shape, text } from "./shape.js";

/** Plain JSON. Store it as it is, and pass it to the next call. */
export interface State {
  version: 1 | 2 | 3;
  /** @internal */
  checkpoints: object[];
}

/** What is remembered of one conversation between turns. `State` is its stored form. */
export interface Memory {
  /** Oldest first. */
  checkpoints: Checkpoint[];
  drafts: Draft[];
  pins: string[];
  /** What a person took out of the record for good, as hashes. */
  removed: string[];
  /** The last summary that a person wrote. Work starts from it when an edit leaves no checkpoint. */
  edited?: { summary: string; edition: number } | undefined;
  /** In a chat: its last request when it was last corrected. One that does not begin so may be somebody else's. */
  correctedAt?: Beginning | undefined;
  /** Once it holds what results said that are now blank: a hash of the messages as they were. */
  beforeBlanks?: string | undefined;
  /** In a list's state, where users are remembered: the id of its ticket. */
  ticket?: string | undefined;
  /** In a stored thread: the number of system messages that open it, and of messages deleted after them, but for `kept`. */
  thread?: { system: number; removed: number; kept?: Repeats | undefined };
}

const VERSION = 3;

const hasOwnFields = shape({
  pins: listOf(text),
  removed: optional(listOf(text)),
  edited: optional(shape({ summary: text, edition: count })),
  thread: optional(shape({ system: count, removed: count, kept: optional(isRepeats) })),
});

export function emptyMemory(): Memory {
  return { checkpoints: [], drafts: [], pins: [], removed: [] };
}

export function sortByKind(saved: Saved[]): Pick<Memory, "checkpoints" | "drafts"> {
  return {
    checkpoints: saved.filter((one) => one.kind === "checkpoint"),
    drafts: saved.filter((one) => one.kind === "draft"),
  };
}

export function mapSaved(memory: Memory, change: (saved: Saved) => Saved): Memory {
  return { ...memory, ...sortByKind([...memory.checkpoints, ...memory.drafts].map(change)) };
}

export function filterSaved(memory: Memory, stays: (saved: Saved) => boolean): Memory {
  return { ...memory, checkpoints: memory.checkpoints.filter(stays), drafts: memory.drafts.filter(stays) };
}

export function hasSameSaved(one: Memory, other: Memory): boolean {
  const [own, others] = [one, other].map(({ checkpoints, drafts }) => [...checkpoints, ...drafts]);
  return own?.length === others?.length && own?.every((saved, at) => saved === others?.[at]) === true;
}

export function writeState({ checkpoints, drafts, ...rest }: Memory): State {
  const given = Object.entries(rest).filter(([, value]) => value !== undefined);
  return { version: VERSION, checkpoints: [...checkpoints, ...drafts], ...Object.fromEntries(given) };
}

/** The memory in a state of today's format. `where` names it in the error. */
export function checkState(given: unknown, where: string): Memory {
  if (given === undefined || given === null) return emptyMemory();
  const { version, checkpoints, ...own } = given as State & Partial<Omit<Memory, "checkpoints">>;
  if (typeof version === "number" && version > VERSION) {
    throw new SummarizerError(
      "invalid_state",
      `${where} has format version ${version}, and this release reads up to ${VERSION}. Upgrade summarizer-node.`,
    );
  }
  if (version !== VERSION || !hasOwnFields(given) || !Array.isArray(checkpoints) || !checkpoints.every(isSaved))
    throw damaged(where);
  return { ...emptyMemory(), ...own, ...sortByKind(checkpoints) };
}

export function stringifyState(memory: Memory): string {
  return JSON.stringify(writeState(memory));
}

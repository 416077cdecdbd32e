import { asBytes } from "../base/bytes.js";
import type { Fields } from "../base/fields.js";
import { remembering } from "../base/remembering.js";
import { hexOf, startHash } from "./hash.js";

/**
 * The keys and values of messages in one flat list. Comparing messages with their snapshot is many times faster than
 * reading or hashing them again, and unlike object identity it sees a change made in place.
 */
export type Snapshot = unknown[];

const OBJECT = Symbol();
const LIST = Symbol();
const END = Symbol();
/** LangChain keeps a second copy of a message's fields under this key. */
const COPY = "lc_kwargs";

/** Bytes may be a text file, which is read. Their hash stands for them, so that the snapshot does not keep them alive. */
const hashOfBytes = remembering(
  (data: ArrayBufferView | ArrayBuffer) => hexOf(startHash("").update(asBytes(data))),
  new WeakMap(),
);

function leaf(value: unknown): unknown {
  if (typeof value !== "object") return value;
  if (value instanceof Date) return value.getTime();
  return ArrayBuffer.isView(value) || value instanceof ArrayBuffer ? hashOfBytes(value) : value;
}

export function takeSnapshot(given: unknown, snapshot: Snapshot = []): Snapshot {
  const value = leaf(given);
  if (typeof value !== "object" || value === null) snapshot.push(value);
  else if (Array.isArray(value)) {
    snapshot.push(LIST, value.length);
    for (const child of value) takeSnapshot(child, snapshot);
  } else {
    snapshot.push(OBJECT);
    for (const key in value) {
      if (key === COPY) continue;
      snapshot.push(key);
      takeSnapshot((value as Fields)[key], snapshot);
    }
    snapshot.push(END);
  }
  return snapshot;
}

/** How many of the messages, from the first on, are as they were. */
export function countUnchanged(messages: unknown[], snapshot: Snapshot): number {
  let same = 0;
  for (let at = 0; same < messages.length && at < snapshot.length; same++) {
    at = match(messages[same], snapshot, at);
    if (at < 0) break;
  }
  return same;
}

/** Returns the place in the snapshot after the value, or -1. */
function match(value: unknown, snapshot: Snapshot, start: number): number {
  const head = snapshot[start];
  if (typeof head !== "symbol") return Object.is(head, leaf(value)) ? start + 1 : -1;
  if (typeof value !== "object" || value === null || Array.isArray(value) !== (head === LIST)) return -1;
  let at = start + 1;
  if (Array.isArray(value)) {
    if (snapshot[at++] !== value.length) return -1;
    for (let index = 0; index < value.length && at >= 0; index++) at = match(value[index], snapshot, at);
    return at;
  }
  for (const key in value) {
    if (key === COPY) continue;
    if (snapshot[at++] !== key) return -1;
    const child = (value as Fields)[key];
    at = child === snapshot[at] ? at + 1 : match(child, snapshot, at);
    if (at < 0) return -1;
  }
  return snapshot[at] === END ? at + 1 : -1;
}

/** Roughly the bytes that the snapshot keeps in memory. */
export function sizeOfSnapshot(snapshot: Snapshot): number {
  return snapshot.reduce<number>((sum, value) => sum + 8 + (typeof value === "string" ? value.length * 2 : 0), 0);
}

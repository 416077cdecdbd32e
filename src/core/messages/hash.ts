import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import type { Entry } from "./formats/format.js";

export type Hasher = ReturnType<typeof sha256.create>;

const encoder = new TextEncoder();
const buffer = new Uint8Array(65_536);

export function startHash(seed: string): Hasher {
  return addText(sha256.create(), `${seed.length}:${seed}`);
}

export function addText(hasher: Hasher, text: string): Hasher {
  if (text.length * 3 > buffer.length) return hasher.update(encoder.encode(text));
  return hasher.update(buffer.subarray(0, encoder.encodeInto(text, buffer).written));
}

/**
 * What is hashed for a message: its words, calls and results. So ids, cache marks and reasoning may come and go
 * without unbinding a checkpoint. Files are hashed apart. Stored state depends on this text: it must not change.
 */
export function canonical({ role, name = "", parts }: Entry): string {
  let text = `${role[0]}${name.length}:${name}`;
  for (const part of parts) {
    if (part.type === "reasoning") continue;
    const tool = part.type === "call" ? part.name : "";
    text += `${part.type[0]}${tool.length}:${tool}${part.text.length}:${part.text}`;
  }
  return `${text};`;
}

/** The same without what tools returned, which some clients blank once it is old. It must not change either. */
export function outline(entry: Entry): string {
  const parts = entry.parts
    .filter(({ type }) => type !== "media" || entry.role !== "tool")
    .map((part) => (part.type === "result" ? { ...part, text: "" } : part));
  return canonical({ ...entry, parts });
}

/** The first 128 bits of SHA-256, in hexadecimal. The hasher can go on afterwards. */
export function hexOf(hasher: Hasher): string {
  return bytesToHex(hasher.clone().digest().subarray(0, 16));
}

export function hashText(text: string): string {
  return bytesToHex(startHash(text).digest().subarray(0, 16));
}

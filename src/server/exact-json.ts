import { isAscii, isUtf8, transcode } from "node:buffer";
import { type Node, parseTree } from "jsonc-parser";
import { parseJson } from "./body.js";
import { Refusal } from "./refusal.js";
import { createResentReader } from "./resent-body.js";

export type Fields = Record<string, unknown>;

interface JsonObject {
  fields: Fields;
  /** The object again, with these fields replaced. */
  write(changes: Fields): string;
}

/** Sixteen digits. With the first eight spelled out, V8 skips through the text, ten times faster than for `\d{16}`. */
const LONG_NUMBER = /\d\d\d\d\d\d\d\d\d{8}/;

/** On Node 20, `transcode` reads accented text twice as fast as `toString`. */
function decode(bytes: Buffer): string {
  return isAscii(bytes) || !isUtf8(bytes) ? bytes.toString() : transcode(bytes, "utf8", "utf16le").toString("utf16le");
}

const readResent = createResentReader((before, bytes, after) => {
  const text = decode(bytes);
  try {
    return LONG_NUMBER.test(text) ? undefined : JSON.parse(before + text + after);
  } catch {
    return undefined;
  }
});

function plain(fields: Fields): JsonObject {
  return { fields, write: (changes) => shallow(() => JSON.stringify({ ...fields, ...changes })) };
}

/**
 * `JSON.parse` rounds an integer past 2^53, such as a seed or an id in a tool's input. A body that may hold one takes a
 * slower way: the integer is read as its digits, and whatever has not changed is written back from its source text.
 */
export function readObject(bytes: Buffer, caller: string): JsonObject {
  const resent = readResent(bytes, caller);
  if (resent) return plain(resent);
  const text = decode(bytes);
  const parsed = parseJson(text);
  if (typeof parsed !== "object" || parsed === null) throw new Refusal(400, "invalid_input", "Send one JSON object.");
  if (!LONG_NUMBER.test(text)) return plain(parsed as Fields);

  const sources = new Map<unknown, string>();
  const source = ({ offset, length }: Node): string => text.slice(offset, offset + length);
  const pairs = ({ children = [] }: Node): [string, Node][] =>
    children.map(({ children: [key, value] = [] }) => [key?.value, value as Node]);
  function read(node: Node): unknown {
    if (!node.children) return node.type === "number" && Math.abs(node.value) >= 2 ** 53 ? source(node) : node.value;
    const value =
      node.type === "array"
        ? node.children.map(read)
        : Object.fromEntries(pairs(node).map(([key, child]) => [key, read(child)]));
    sources.set(value, source(node));
    return value;
  }
  const join = (members: [string, string][]): string =>
    `{${members.map(([key, json]) => `${JSON.stringify(key)}:${json}`)}}`;
  const members = (value: object): [string, string][] =>
    Object.entries(value).flatMap(([key, child]) => (child === undefined ? [] : [[key, write(child)]]));
  function write(value: unknown): string {
    if (typeof value !== "object" || value === null) return JSON.stringify(value);
    return sources.get(value) ?? (Array.isArray(value) ? `[${value.map(write)}]` : join(members(value)));
  }

  const root = shallow(() => parseTree(text) as Node);
  const fields = shallow(() => (Array.isArray(parsed) ? {} : (read(root) as Fields)));
  const original = (): [string, string][] => pairs(root).map(([key, node]) => [key, source(node)]);
  return { fields, write: (changes) => join([...new Map([...original(), ...members(changes)])]) };
}

function shallow<Value>(walk: () => Value): Value {
  try {
    return walk();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new Refusal(400, "invalid_input", "The body is nested too deeply. Flatten it.");
  }
}

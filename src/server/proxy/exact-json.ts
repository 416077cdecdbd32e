import { type Node, parseTree } from "jsonc-parser";
import type { Fields } from "../../core/base/fields.js";
import { parseJson } from "../http/body.js";
import { Refusal } from "../http/refusal.js";

interface JsonObject {
  fields: Fields;
  /** The object again, with these fields replaced. One that is `undefined` is left out. */
  write(changes: Fields): string;
}

/** Sixteen digits. With the first eight spelled out, V8 skips through the text, ten times faster than for `\d{16}`. */
const LONG_NUMBER = /\d\d\d\d\d\d\d\d\d{8}/;

/**
 * `JSON.parse` rounds an integer past 2^53, such as a seed or an id in a tool's input. A body that may hold one takes a
 * slower way: the integer is read as its digits, and whatever has not changed is written back from its source text.
 */
export function readObject(bytes: Buffer): JsonObject {
  const text = bytes.toString();
  const parsed = parseJson(text);
  if (typeof parsed !== "object" || parsed === null) throw new Refusal(400, "invalid_input", "Send one JSON object.");
  if (!LONG_NUMBER.test(text)) {
    return {
      fields: parsed as Fields,
      write: (changes) => refuseDeepNesting(() => JSON.stringify({ ...parsed, ...changes })),
    };
  }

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

  const root = refuseDeepNesting(() => parseTree(text) as Node);
  const fields = refuseDeepNesting(() => (Array.isArray(parsed) ? {} : (read(root) as Fields)));
  function writeWith(changes: Fields): string {
    const written = new Map(pairs(root).map(([key, node]) => [key, source(node)]));
    for (const [key, value] of Object.entries(changes)) {
      if (value === undefined) written.delete(key);
      else written.set(key, write(value));
    }
    return join([...written]);
  }
  return { fields, write: writeWith };
}

function refuseDeepNesting<Value>(walk: () => Value): Value {
  try {
    return walk();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new Refusal(400, "invalid_input", "The body is nested too deeply. Flatten it.");
  }
}

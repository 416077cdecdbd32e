// The stored form of a message. Databases hold it, so every version that was ever written must stay readable.
//
// A message that JSON can hold, and that needs no time, is stored as that JSON, an object. Any other is stored as a list:
//
//   [1, message, [[kind, ...path], ...]]
//   [2, message, [[kind, ...path], ...], "the time of the append, in ISO 8601"]
//
// The number is the version. Each mark gives the path to a value in `message` and what to turn it back into:
//
//   "bytes"          base64 of a Uint8Array. A Buffer comes back as a Uint8Array.
//   "array-buffer"   base64 of an ArrayBuffer
//   "url"            the address of a URL object
//   "AIMessage" ...  with an empty path, the fields of a LangChain message of that class
//
// Marks sit outside the message, so nothing that a user writes can pass for one.
import { binaryOf, bytesOf } from "../../base/bytes.js";
import { messageOf, SummarizerError } from "../../base/errors.js";
import { type Fields, fieldsOf } from "../../base/fields.js";
import { timeOf } from "../../base/time.js";
import { instantiate, loadLangChain } from "./langchain.js";

type Mark = [kind: string, ...path: string[]];

const messageClass = /^(Human|AI|System|Tool|Function|Chat)Message(Chunk)?$/;

/** Unlike `instanceof`, this knows bytes from another realm, such as a test runner's. */
function isBytes(value: object): value is Uint8Array {
  return ArrayBuffer.isView(value) && Reflect.get(value, Symbol.toStringTag) === "Uint8Array";
}

/** Replaces what JSON cannot hold and notes where, copying only the objects on the way to it. */
function flatten(value: unknown, path: string[], marks: Mark[]): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof URL) {
    marks.push(["url", ...path]);
    return value.href;
  }
  if (isBytes(value) || value instanceof ArrayBuffer) {
    marks.push([isBytes(value) ? "bytes" : "array-buffer", ...path]);
    return btoa(binaryOf(value));
  }
  if (typeof fieldsOf(value).toJSON === "function") return value;
  let copy: object | undefined;
  for (const [key, field] of Object.entries(value)) {
    path.push(key);
    const flat = flatten(field, path, marks);
    path.pop();
    if (Object.is(flat, field)) continue;
    copy ??= Array.isArray(value) ? [...value] : { ...value };
    Reflect.set(copy, key, flat);
  }
  return copy ?? value;
}

/** The nearest of LangChain's own classes. `lc_name` outlives minifying. */
function classNameOf(message: object): string | undefined {
  if (typeof fieldsOf(message)._getType !== "function") return undefined;
  for (let Class = message.constructor; Class; Class = Object.getPrototypeOf(Class)) {
    const name: unknown = Reflect.get(Class, "lc_name")?.call(Class);
    if (typeof name === "string" && messageClass.test(name)) return name;
  }
  return undefined;
}

export function encodeMessage(message: object, appendedAt?: string): string {
  try {
    const marks: Mark[] = [];
    const className = classNameOf(message);
    const fields = className
      ? Object.fromEntries(Object.entries(message).filter(([key]) => !key.startsWith("lc_")))
      : message;
    const flat = flatten(fields, [], marks);
    if (className) marks.push([className]);
    if (appendedAt) return JSON.stringify([2, flat, marks, appendedAt]);
    return JSON.stringify(marks.length > 0 || Array.isArray(flat) ? [1, flat, marks] : flat);
  } catch (cause) {
    const reason = `A message cannot be stored (${messageOf(cause)}). Remove any cycle, BigInt or very deep nesting.`;
    throw new SummarizerError("invalid_message", reason, { cause });
  }
}

async function revive(kind: string, value: unknown): Promise<unknown> {
  if (kind === "url") return new URL(String(value));
  if (kind === "bytes") return bytesOf(atob(String(value)));
  if (kind === "array-buffer") return bytesOf(atob(String(value))).buffer;
  if (!messageClass.test(kind)) throw new Error(`unknown mark ${JSON.stringify(kind)}`);
  await loadLangChain();
  const { type, ...fields } = fieldsOf(value);
  // Constructors add to the content and drop some fields, so the stored ones are put back afterwards.
  const instance = instantiate(kind, {
    ...fields,
    content: Array.isArray(fields.content) ? [...fields.content] : fields.content,
  });
  return instance ? Object.defineProperties(instance, Object.getOwnPropertyDescriptors(fields)) : value;
}

async function unpack([version, message, marks, time]: unknown[]): Promise<unknown> {
  if (version !== 1 && version !== 2) throw new Error("it is in a newer form");
  if (version === 2 && typeof time !== "string") throw new Error("its time is missing");
  const root: Fields = { message };
  for (const [kind, ...path] of marks as Mark[]) {
    let holder = root;
    let key = "message";
    for (const step of path) {
      holder = holder[key] as Fields;
      key = step;
      if (!Object.hasOwn(holder, key)) throw new Error("a mark points at nothing");
    }
    holder[key] = await revive(kind, holder[key]);
  }
  return root.message;
}

/** Where LangChain is not installed, its messages come back as their plain fields, which it also accepts. */
export async function decodeMessages(json: string[]): Promise<object[]> {
  return (await decodeStored(json)).map(({ message }) => message);
}

export async function decodeStored(json: string[]): Promise<{ message: object; appendedAt: string | undefined }[]> {
  const messages: { message: object; appendedAt: string | undefined }[] = [];
  try {
    for (const text of json) {
      const parsed: unknown = JSON.parse(text);
      const message = Array.isArray(parsed) ? await unpack(parsed) : parsed;
      if (typeof message !== "object" || message === null) throw new Error("it is not an object");
      messages.push({ message, appendedAt: Array.isArray(parsed) ? timeOf({ createdAt: parsed[3] }) : undefined });
    }
  } catch (cause) {
    const reason = `Stored message ${messages.length} cannot be read (${messageOf(cause)}). Upgrade summarizer-node, or restore the store from a backup.`;
    throw new SummarizerError("invalid_state", reason, { cause });
  }
  return messages;
}

// The `Message` class of Strands' TypeScript SDK. Its JSON is Bedrock's, so it is read and changed in that form. The
// class is taken from the caller's own messages, and the SDK is never loaded.

import { type Fields, fieldsOf, stringOf } from "../../base/fields.js";
import { remembering } from "../../base/remembering.js";
import { bedrock } from "./bedrock.js";
import type { Format } from "./format.js";
import { listOf } from "./keyed.js";

interface Message {
  content: object[];
  toJSON(): { content: object[] };
}

interface MessageClass {
  fromJSON(data: object): Message;
}

const blockType =
  /^(text|toolUse|toolResult|reasoning|cachePoint|guardContent|audio|image|video|document|citations)Block$/;

function formatFor(Class: MessageClass): Format {
  /** Makes a change to the message's JSON. The blocks that it leaves alone stay the caller's own. */
  function rebuild(message: object, change: (data: object) => object | undefined): object | undefined {
    const original = message as Message;
    const data = original.toJSON();
    const changed = change(data);
    if (!changed || changed === data) return changed && message;
    const copy = Class.fromJSON(changed);
    const content = listOf(fieldsOf(changed).content).map((block, at) => {
      const kept = original.content[data.content.indexOf(block)];
      if (kept) return kept;
      // A result's `error` is not in its JSON.
      const id = fieldsOf(block.toolResult).toolUseId;
      const failed = listOf(original.content).find(({ toolUseId, error }) => error && toolUseId === id);
      return Object.assign(fieldsOf(copy.content[at]), failed && { error: failed.error });
    });
    return Object.assign(copy, original, { content });
  }

  return {
    name: "bedrock",
    read: (message) => bedrock.read((message as Message).toJSON()),
    edit: (message, change) => rebuild(message, (data) => bedrock.edit(data, change)),
    addText: (message, text, side) => rebuild(message, (data) => bedrock.addText(data, text, side)) ?? message,
    removeText: (message, text, side) => rebuild(message, (data) => bedrock.removeText(data, text, side)),
    markCache: (message, text, mark) => rebuild(message, (data) => bedrock.markCache?.(data, text, mark)) ?? message,
    markEnd: (message, mark) => rebuild(message, (data) => bedrock.markEnd?.(data, mark)) ?? message,
    unmark: (message) => rebuild(message, (data) => bedrock.unmark?.(data)) ?? message,
    dropCitations: (message) => rebuild(message, (data) => bedrock.dropCitations?.(data)) ?? message,
    create: (role, text) => Class.fromJSON(bedrock.create(role, text)),
  };
}

const knownFormatFor = remembering(formatFor, new WeakMap());

/** The format of a Strands `Message`, or `undefined` for any other message. */
export function strandsFormatOf(message: Fields): Format | undefined {
  const Class = message.constructor as unknown as MessageClass | undefined;
  if (message.type === "message" && typeof message.toJSON === "function" && typeof Class?.fromJSON === "function") {
    return knownFormatFor(Class);
  }
  const block = Array.isArray(message.content) && message.content.find((one) => blockType.test(stringOf(one?.type)));
  if (!block) return undefined;
  throw new Error(`it has a Strands ${block.type} and is not a Message: pass the Message itself, or its toJSON()`);
}

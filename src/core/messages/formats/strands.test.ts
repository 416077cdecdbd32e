import { expect, test } from "vitest";
import { prose, scripted } from "../../../../test/support/chat.js";
import { edit, read } from "../../../../test/support/format-probe.js";
import { createSummarizer } from "../../../index.js";

// Stand-ins with the shape of the SDK's classes: a block has a type and its fields, and its JSON has one key.
class Block {
  constructor(data) {
    const [key] = Object.keys(data) as [string];
    Object.assign(this, { type: `${key}Block` }, key === "text" ? data : data[key]);
  }
  toJSON() {
    const { type, error: _error, ...fields } = this as any;
    return type === "textBlock" ? fields : { [type.replace("Block", "")]: fields };
  }
}

class Message {
  type = "message";
  trackingId = crypto.randomUUID();
  role: string;
  content: any[];
  constructor(role, ...blocks) {
    this.role = role;
    this.content = blocks.map((block) => new Block(block));
  }
  static fromJSON = ({ role, content }) => new Message(role, ...content);
  toJSON() {
    return { role: this.role, content: this.content.map((block) => block.toJSON()), trackingId: this.trackingId };
  }
}

const toolResult = { toolUseId: "a", status: "error", content: [{ text: "Late" }] };
const conversation = () => [
  new Message("user", { text: prose(300) }),
  new Message("assistant", { text: prose(800) }),
  new Message("user", { text: "Where is it?" }),
];

test("an instance reads as its JSON does", () => {
  const message = new Message("user", { toolResult }, { cachePoint: { cacheType: "default" } });
  expect(read(message)).toEqual(read(message.toJSON()));
  expect(read(message)).toMatchObject({ role: "tool", cacheMark: { cacheType: "default" } });
});

test("a changed message is an instance with its id, its other blocks and a result's error", () => {
  const error = new Error("Late");
  const message = new Message("user", { toolResult: { ...toolResult, error } }, { text: "Well?" });
  const edited = edit(message, "result", "Short");
  expect(edited).toBeInstanceOf(Message);
  expect(edited.trackingId).toBe(message.trackingId);
  expect(edited.content[0]).toEqual(new Block({ toolResult: { ...toolResult, content: [{ text: "Short" }], error } }));
  expect(edited.content[1]).toBe(message.content[1]);
});

test.each([0, 1])("the summary comes back as an instance, with %i messages after the request", async (after) => {
  const given = [...conversation(), new Message("assistant", { text: "Here." })].slice(0, 3 + after);
  const { messages } = await createSummarizer({ model: scripted() }).prepare(given, { compact: true });
  expect(messages.map((message) => message.constructor)).toEqual(messages.map(() => Message));
  expect(messages[0]?.content[0]).toMatchObject({ type: "textBlock", text: expect.stringContaining("Gist 1.") });
});

test("a thread gives instances back as their JSON", async () => {
  const [thread, given] = [createSummarizer({ model: scripted() }).thread("ticket"), conversation()];
  await thread.appendAll(given);
  expect(await thread.history()).toEqual(given.map((message) => message.toJSON()));
});

test("a copy that has lost its class is refused", () => {
  expect(() => read(structuredClone(conversation()[2]))).toThrow("Strands textBlock and is not a Message");
});

// The exports of apps where one talks to a model.
import { type Fields, fieldsOf, isFields, jsonText, readableText, stringOf } from "../../../core/base/fields.js";
import { attachment, type Calls, joinLines, pairedCalls } from "../common/content.js";
import { systemText } from "../common/envelope.js";
import { isYes } from "../common/names.js";
import { objectsIn } from "../common/values.js";
import { branchTo, latestLeaf } from "../records/branches.js";
import type { App, Said } from "./app.js";

/** The model's thinking, and what the app tells it of the user and of other chats. */
const UNSAID = /^(thoughts|reasoning_recap|(model|user)_editable_context)$/;

/** conversations.json. Each conversation is a tree, and `current_node` ends the branch on screen. */
export const chatGpt: App = {
  name: "ChatGPT",
  wrote: ({ mapping }) => Object.values(fieldsOf(mapping)).some((node) => "message" in fieldsOf(node)),
  chats({ mapping, current_node, conversation_id, id, title }) {
    const nodeAt = (key: unknown): Fields | undefined => [fieldsOf(mapping)[stringOf(key)]].find(isFields);
    const parentOf = ({ parent }: Fields): Fields | undefined => nodeAt(parent);
    const nodes = objectsIn(Object.values(fieldsOf(mapping)));
    const leaf = nodeAt(current_node) ?? latestLeaf(nodes, parentOf, ({ message }) => fieldsOf(message).create_time);
    const branch = branchTo(leaf, parentOf);
    const undone = nodes.filter((node) => !branch.has(node) && chatGptText(fieldsOf(node.message)));
    const messages = [...branch].map(({ message }) => fieldsOf(message));
    let calls = pairedCalls();
    const said = messages.flatMap((record): Said[] => {
      const { role, name } = fieldsOf(record.author);
      const { content_type = "thoughts", parts, text, result } = fieldsOf(record.content);
      const [content, recipient] = [chatGptText(record), stringOf(record.recipient) || "all"];
      const say = (value: Fields): Said[] => [{ record, value, time: record.create_time }];
      if (role === "user") calls = pairedCalls();
      const isKnown = UNSAID.test(stringOf(content_type)) || (parts ?? text ?? result) !== undefined;
      if (!content) return isKnown ? [] : [{ record, leftOut: "unknownRecords" }];
      if (role === "tool") return say(calls.answer(content, stringOf(name)));
      if (role === "assistant" && recipient !== "all")
        return say({ role, content: null, tool_calls: [calls.call(recipient, content, record.id)] });
      return fieldsOf(record.metadata).is_visually_hidden_from_conversation ? [] : say({ role, content });
    });
    const system = joinLines(messages.flatMap(instructionsIn));
    return [{ id: conversation_id ?? id, title, system, said: [...undone.map(otherBranch), ...said] }];
  },
};

const otherBranch = (record: Fields): Said => ({ record, leftOut: "otherBranches" });

/** Older exports have the custom instructions only in the metadata. */
function instructionsIn({ content, metadata }: Fields): unknown[] {
  const { content_type, user_profile, user_instructions } = fieldsOf(content);
  if (content_type === "user_editable_context") return [user_profile, user_instructions];
  return Object.values(fieldsOf(fieldsOf(metadata).user_context_message_data));
}

function chatGptText(message: Fields): string {
  const { content_type, parts, text, result } = fieldsOf(message.content);
  const files = objectsIn(fieldsOf(message.metadata).attachments).map(({ name }) => attachment(name));
  const pieces = [parts ?? text ?? result].flat().map((part) => {
    if (!isFields(part)) return part;
    // An uploaded image is among the attachments too, with its name.
    return part.content_type === "image_asset_pointer" && files.length === 0 ? attachment("", "image") : part.text;
  });
  return UNSAID.test(stringOf(content_type)) ? "" : joinLines([...pieces, ...files]);
}

/** conversations.json. Older exports have no parents. */
export const claude: App = {
  name: "Claude",
  wrote: ({ uuid, chat_messages }) => typeof uuid === "string" && Array.isArray(chat_messages),
  chats({ uuid, name, chat_messages, current_leaf_message_uuid: leaf }) {
    const all = objectsIn(chat_messages);
    const byId = new Map(all.map((record) => [record.uuid, record]));
    const parentOf = (record: Fields): Fields | undefined => byId.get(record.parent_message_uuid ?? "");
    const branch = all.some(parentOf) ? branchTo(byId.get(leaf ?? "") ?? all.at(-1), parentOf) : new Set(all);
    const calls = pairedCalls();
    const said = [...branch].flatMap((record) => {
      const pasted = objectsIn(record.attachments);
      const uploaded = objectsIn(record.files).filter((one) => !pasted.some((own) => own.file_name === one.file_name));
      const files = [...pasted, ...uploaded].flatMap((file) => [attachment(file.file_name), file.extracted_content]);
      const own = objectsIn(record.content);
      const blocks = [...(own.length > 0 ? own : [record]), { text: joinLines(files) }];
      const messages = split(record.sender === "assistant" ? "assistant" : "user", blocks, calls);
      return messages.map((value) => ({ record, value, time: record.created_at }));
    });
    return [{ id: uuid, title: name, said: [...all.filter((one) => !branch.has(one)).map(otherBranch), ...said] }];
  },
};

/** One reply holds its calls, their results and the text between them. */
function split(role: string, blocks: Fields[], calls: Calls): Fields[] {
  const messages: Fields[] = [];
  const texts: unknown[] = [];
  for (const { type, name, input, id, content, tool_use_id, text } of blocks) {
    if (type === "tool_use") {
      const call = calls.call(stringOf(name) || "tool", input, id);
      messages.push({ role, content: joinLines(texts.splice(0)) || null, tool_calls: [call] });
    } else if (type === "tool_result") {
      messages.push(calls.answer(joinLines([content].flat().map(readableText)), stringOf(name), tool_use_id));
    } else texts.push(text);
  }
  return joinLines(texts) ? [...messages, { role, content: joinLines(texts) }] : messages;
}

/** The JSON or CSV of "Export", flat or nested. An agent's reply is in `content`, with its calls. */
export const libreChat: App = {
  name: "LibreChat",
  wrote: (record) => "isCreatedByUser" in record,
  message({ isCreatedByUser, sender, text, content }) {
    const role = isYes(isCreatedByUser) ? "user" : "assistant";
    // The AI SDK's parts hold a call and its result in one message too.
    const parts = objectsIn(content).flatMap(({ type, text, tool_call }): Fields[] => {
      if (!isFields(tool_call)) return type === "text" ? [{ type, text: fieldsOf(text).value ?? text }] : [];
      const call = { toolCallId: tool_call.id, toolName: tool_call.name ?? "tool", providerExecuted: true };
      const result = { type: "tool-result", ...call, output: { type: "text", value: jsonText(tool_call.output) } };
      return [{ type: "tool-call", ...call, input: tool_call.args ?? {} }, result];
    });
    return { name: sender ?? role, role, text: parts.length > 0 ? parts : stringOf(text) };
  },
};

const GEMINI_PARTS = ["executableCode", "codeExecutionResult", "functionCall", "functionResponse", "inlineData"];

/** A prompt saved to Drive. Each chunk is a text, a thought or a file, and becomes a Gemini content. */
export const aiStudio: App = {
  name: "AI Studio",
  wrote: ({ chunkedPrompt }) => chunkedPrompt !== undefined,
  chats({ chunkedPrompt, systemInstruction }) {
    const said = objectsIn(fieldsOf(chunkedPrompt).chunks).flatMap((record) => {
      const value = { role: record.role === "model" ? "model" : "user", parts: chunkParts(record) };
      return value.parts.length > 0 && !record.isThought ? { record, value, time: record.createTime } : [];
    });
    return [{ system: systemText(systemInstruction), said }];
  },
};

function chunkParts(chunk: Fields): Fields[] {
  // `parts` repeats the text as it was streamed.
  const streamed = objectsIn(chunk.parts).filter(({ thought }) => !thought);
  const text = stringOf(chunk.text) || streamed.map((part) => stringOf(part.text)).join("");
  const own = Object.entries(chunk).flatMap(([key, value]): Fields[] => {
    if (GEMINI_PARTS.includes(key)) return [{ [key]: value }];
    if (/^inline[A-Z]/.test(key)) return [{ inlineData: value }];
    const [, kind] = /^(?:drive|youtube)([A-Z]\w+)$/.exec(key) ?? [];
    return kind ? [{ text: attachment(fieldsOf(value).name ?? fieldsOf(value).id, kind.toLowerCase()) }] : [];
  });
  const others = own.length > 0 ? own : streamed.filter((part) => GEMINI_PARTS.some((key) => key in part));
  return text ? [{ text }, ...others] : others;
}

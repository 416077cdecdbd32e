// conversations.json of Claude's data export. One reply holds its calls, their results and the text between them.
import { type Fields, fieldsOf, readableText, stringOf } from "../../base/fields.js";
import type { Conversation } from "../common/conversation.js";
import { entriesOf, type Item, placeOf } from "../common/item.js";
import { leaveOut, type Reading, stamp } from "../common/reading.js";
import { pairedCalls } from "../common/tool-calls.js";
import { attachment, branchTo, conversationsApp, heading, joinLines, objectsIn } from "./app.js";

export const claude = conversationsApp(
  "Claude",
  ({ uuid, chat_messages }) => typeof uuid === "string" && Array.isArray(chat_messages),
  readChat,
);

function readChat(chat: Item, reading: Reading): Conversation {
  const { uuid, name, current_leaf_message_uuid: leaf } = fieldsOf(chat.value);
  const all = entriesOf(chat, "chat_messages");
  const byId = new Map(all.map((item) => [fieldsOf(item.value).uuid, item]));
  const parentOf = ({ value }: Item): Item | undefined => byId.get(fieldsOf(value).parent_message_uuid ?? "");
  // Older exports have no parents.
  const branch = all.some(parentOf) ? branchTo(byId.get(leaf ?? "") ?? all.at(-1), parentOf) : all;
  leaveOut(reading, "otherBranches", all.length - branch.length, placeOf(chat));

  const calls = pairedCalls();
  const messages = branch.flatMap((item) => {
    const fields = fieldsOf(item.value);
    return split(fields, calls).map((message) => stamp(reading, message, fields.created_at, placeOf(item)));
  });
  return { ...heading({ id: uuid, title: name }), messages };
}

function split(fields: Fields, calls: ReturnType<typeof pairedCalls>): Fields[] {
  const role = fields.sender === "assistant" ? "assistant" : "user";
  const blocks = objectsIn(fields.content);
  const messages: Fields[] = [];
  let texts: unknown[] = blocks.length > 0 ? [] : [fields.text];
  for (const block of blocks) {
    const name = stringOf(block.name);
    if (block.type === "tool_use") {
      const call = calls.call(name || "tool", block.input, block.id);
      messages.push({ role, content: joinLines(texts) || null, tool_calls: [call] });
      texts = [];
    } else if (block.type === "tool_result") {
      messages.push(calls.answer(joinLines([block.content].flat().map(readableText)), name, block.tool_use_id));
    } else texts.push(block.text);
  }
  const pasted = objectsIn(fields.attachments);
  const uploaded = objectsIn(fields.files).filter((file) => !pasted.some((one) => one.file_name === file.file_name));
  const files = [...pasted, ...uploaded].flatMap((file) => [attachment(file.file_name), file.extracted_content]);
  const content = joinLines([...texts, ...files]);
  return content ? [...messages, { role, content }] : messages;
}

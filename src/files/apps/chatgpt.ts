// conversations.json of ChatGPT's data export. Each conversation is a tree, and `current_node` ends the branch on screen.
import { type Fields, fieldsOf, isFields, stringOf } from "../../base/fields.js";
import type { Conversation } from "../common/conversation.js";
import { type Item, placeOf } from "../common/item.js";
import { leaveOut, type Reading, stamp } from "../common/reading.js";
import { pairedCalls } from "../common/tool-calls.js";
import { attachment, branchTo, conversationsApp, heading, joinLines, objectsIn } from "./app.js";

/** The model's thinking, and what the app tells it of other chats. */
const UNSAID = /^(thoughts|reasoning_recap|model_editable_context)$/;

export const chatGpt = conversationsApp(
  "ChatGPT",
  ({ mapping }) => isFields(mapping) && Object.values(mapping).some((node) => isFields(node) && "message" in node),
  readChat,
);

function readChat(item: Item, reading: Reading): Conversation {
  const { mapping, current_node, conversation_id, id, title } = fieldsOf(item.value);
  const place = placeOf(item);
  const nodes = new Map(Object.entries(fieldsOf(mapping)).map(([key, node]) => [key, fieldsOf(node)]));
  const leaf = nodes.get(stringOf(current_node)) ?? latestLeaf([...nodes]);
  const branch = branchTo(leaf, ({ parent }) => nodes.get(stringOf(parent)));
  const said = (all: Fields[]): number => all.filter(({ message }) => textOf(fieldsOf(message))).length;
  leaveOut(reading, "otherBranches", said([...nodes.values()]) - said(branch), place);

  let calls = pairedCalls();
  const instructions: string[] = [];
  const messages: object[] = [];
  for (const node of branch) {
    const fields = fieldsOf(node.message);
    const { role, name } = fieldsOf(fields.author);
    const { content_type, user_profile, user_instructions } = fieldsOf(fields.content);
    const recipient = stringOf(fields.recipient) || "all";
    const content = textOf(fields);
    const add = (message: object) => messages.push(stamp(reading, message, fields.create_time, place));
    if (role === "user") calls = pairedCalls();
    // Older exports have the custom instructions only in the metadata.
    const custom = Object.values(fieldsOf(fieldsOf(fields.metadata).user_context_message_data));
    if (content_type === "user_editable_context") instructions.push(joinLines([user_profile, user_instructions]));
    else if (custom.length > 0 && !content) instructions.push(joinLines(custom));
    else if (!content) leaveOut(reading, "unknownRecords", isUnknown(fieldsOf(fields.content)) ? 1 : 0, place);
    else if (role === "tool") add(calls.answer(content, stringOf(name)));
    else if (role === "assistant" && recipient !== "all")
      add({ role, content: null, tool_calls: [calls.call(recipient, content, fields.id)] });
    else if (!fieldsOf(fields.metadata).is_visually_hidden_from_conversation) add({ role, content });
  }
  return { ...heading({ id: conversation_id ?? id, title, system: joinLines(instructions) }), messages };
}

function latestLeaf(nodes: [string, Fields][]): Fields | undefined {
  const parents = new Set(nodes.map(([, { parent }]) => parent));
  const timeOf = ({ message }: Fields): number => Number(fieldsOf(message).create_time) || 0;
  const leaves = nodes.filter(([key]) => !parents.has(key)).map(([, node]) => node);
  return leaves.toSorted((one, other) => timeOf(one) - timeOf(other)).at(-1);
}

/** Content that keeps its text under none of the keys that `textOf` reads. */
function isUnknown({ content_type, parts, text, result }: Fields): boolean {
  return Boolean(content_type) && !UNSAID.test(stringOf(content_type)) && (parts ?? text ?? result) === undefined;
}

function textOf(message: Fields): string {
  const { content_type, parts, text, result } = fieldsOf(message.content);
  if (UNSAID.test(stringOf(content_type))) return "";
  const files = objectsIn(fieldsOf(message.metadata).attachments).map(({ name }) => attachment(name));
  const pieces = [parts ?? text ?? result].flat().map((part) => {
    if (!isFields(part)) return part;
    // An uploaded image is among the attachments too, with its name.
    return part.content_type === "image_asset_pointer" && files.length === 0 ? attachment("", "image") : part.text;
  });
  return joinLines([...pieces, ...files]);
}

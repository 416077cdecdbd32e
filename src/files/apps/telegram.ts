// Telegram Desktop's result.json: one chat, or a whole account with its chats under `chats.list`.
import { type Fields, fieldsOf, stringOf } from "../../base/fields.js";
import type { Conversation } from "../common/conversation.js";
import { entriesOf, type Item, placeOf } from "../common/item.js";
import { leaveOut, type Reading, stamp } from "../common/reading.js";
import { attachment, conversationsApp, heading, joinLines, objectsIn } from "./app.js";

const CHAT_TYPE = /^((personal|bot)_chat|saved_messages|(private|public)_(group|supergroup|channel))$/;

const isChat = ({ type, messages }: Fields): boolean =>
  Array.isArray(messages) && (CHAT_TYPE.test(stringOf(type)) || "text_entities" in fieldsOf(messages[0]));
const isAccount = ({ chats }: Fields): boolean => objectsIn(fieldsOf(chats).list).some(isChat);

export const telegram = conversationsApp(
  "Telegram",
  (record) => isChat(record) || isAccount(record),
  (item, reading) => {
    const listed = [...entriesOf(item, "chats", "list"), ...entriesOf(item, "left_chats", "list")];
    return (listed.length > 0 ? listed : [item]).map((chat) => readChat(chat, reading));
  },
);

function readChat(chat: Item, reading: Reading): Conversation {
  const messages: object[] = [];
  for (const item of entriesOf(chat, "messages")) {
    const fields = fieldsOf(item.value);
    const place = placeOf(item);
    if (fields.type === "service") {
      leaveOut(reading, "appNotices", 1, place);
      continue;
    }
    const message = { role: undefined, content: joinLines([...extrasOf(fields), textOf(fields.text)]) };
    // A deleted account has an id and no name.
    reading.spoken.push({ message, name: String(fields.from ?? fields.from_id ?? ""), place });
    messages.push(stamp(reading, message, timeOf(fields), place));
  }
  const { id, name } = fieldsOf(chat.value);
  return { ...heading({ id, title: name }), messages };
}

/** Formatted text is a list of strings and entities. */
function textOf(text: unknown): string {
  const pieces = [text].flat().map((piece) => {
    const { text, href } = fieldsOf(piece);
    return stringOf(text ?? piece) + (href ? ` (${stringOf(href)})` : "");
  });
  return pieces.join("");
}

function extrasOf(fields: Fields): unknown[] {
  const { forwarded_from, photo, file, file_name, media_type, sticker_emoji, poll } = fields;
  const values = (details: unknown): string => Object.values(fieldsOf(details)).filter(Boolean).join(" ");
  // Without its media, the export has "(File not included…)" in place of a path.
  const path = /^[^(]/.test(stringOf(file)) ? stringOf(file).split("/").at(-1) : undefined;
  return [
    forwarded_from && attachment(forwarded_from, "forwarded from"),
    photo && attachment("", "photo"),
    file && attachment(sticker_emoji ?? file_name ?? path, stringOf(media_type).replaceAll("_", " ") || undefined),
    fields.location_information &&
      attachment(stringOf(fields.address) || values(fields.location_information), "location"),
    fields.contact_information && attachment(values(fields.contact_information), "contact"),
    poll && attachment(fieldsOf(poll).question, "poll"),
  ];
}

/** `date` is the exporter's local time. Its distance from `date_unixtime` is the offset. */
function timeOf({ date, date_unixtime }: Fields): unknown {
  const minutes = (Date.parse(`${stringOf(date)}Z`) / 1000 - Number(date_unixtime)) / 60;
  if (!Number.isInteger(minutes) || Math.abs(minutes) > 14 * 60) return date ?? date_unixtime;
  return `${date}${minutes < 0 ? "-" : "+"}${new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16)}`;
}

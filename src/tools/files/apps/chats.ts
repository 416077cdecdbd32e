// The exports of apps where people talk to each other.

import { isUtf8 } from "node:buffer";
import { decodeHTML } from "entities/decode";
import { type Fields, fieldsOf, stringOf } from "../../../core/base/fields.js";
import { groupBy } from "../../../core/base/group-by.js";
import { attachment, joinLines } from "../common/content.js";
import { objectsIn } from "../common/values.js";
import { type App, nameWithId, type Said } from "./app.js";

const DISCORD_NOTICE = /^([1-9]|1[0-8]|Recipient\w+|Call|Channel\w+|GuildMemberJoin|ThreadCreated)$/;
const SLACK_SAID = /^(|bot_message|me_message|file_share|file_comment|thread_broadcast)$/;

/** DiscordChatExporter's JSON, which names the types of notices, or the API's messages, which number them. */
export const discord: App = {
  name: "Discord",
  wrote: ({ author, channel_id }) => "isBot" in fieldsOf(author) || Boolean(channel_id && fieldsOf(author).username),
  message({ author, type, content, embeds, forwardedMessage }) {
    const { name, username, nickname, isBot, bot } = fieldsOf(author);
    const text = joinLines([content, fieldsOf(forwardedMessage).content, ...objectsIn(embeds).map(cardText)]);
    const leftOut = DISCORD_NOTICE.test(String(type)) ? "appNotices" : undefined;
    const role = isBot || bot ? "assistant" : undefined;
    return { name: nameWithId(nickname, name ?? username), role, text, leftOut };
  },
};

/** A day of a workspace's export, or the API's history. Each thread is a conversation. */
export const slack: App = {
  name: "Slack",
  wrote: ({ type, ts }) => type === "message" && /^\d{10}\.\d{6}$/.test(stringOf(ts)),
  log(records) {
    // Only some of a member's messages have their profile.
    const profiles = new Map(records.filter((one) => one.user_profile).map((one) => [one.user, one.user_profile]));
    const said = records.map((record): Said => {
      const { user, bot_id, username, subtype, text, attachments, blocks, thread_ts } = record;
      const name = nameWithId(fieldsOf(profiles.get(user)).real_name ?? username, user ?? bot_id);
      const cards = [...objectsIn(text ? [] : blocks), ...objectsIn(attachments)].map(cardText);
      const linked = joinLines([text, ...cards]).replace(/<([^<>|]+)\|([^<>]+)>/g, "$2 ($1)");
      const words = decodeHTML(linked.replace(/<((?:[@#!]|\w+:)[^<>]*)>/g, "$1"));
      const conversation = thread_ts ?? "channel";
      const leftOut = SLACK_SAID.test(stringOf(subtype)) ? undefined : "appNotices";
      return { record, name, role: bot_id ? "assistant" : undefined, text: words, conversation, leftOut };
    });
    const threads = groupBy(records, ({ thread_ts }) => thread_ts);
    const cut = records.filter(({ ts, reply_count }) => Number(reply_count) >= (threads.get(ts)?.length ?? 1));
    return [{ said: [...said, ...cut.map((record): Said => ({ record, leftOut: "noReplies" }))] }];
  },
};

/** The words of a Discord embed, or of a Slack block or attachment. */
function cardText({ pretext, title, description, text, fields }: Fields): string {
  const rows = objectsIn(fields).map((field) => field.text ?? `${field.name ?? field.title}: ${field.value}`);
  return joinLines([pretext, title, description, fieldsOf(text).text ?? text, ...rows]);
}

/** message_1.json of Meta's "Download your information", for Instagram too. */
export const messenger: App = {
  name: "Messenger",
  wrote: (record) => "sender_name" in record && "timestamp_ms" in record,
  message({ sender_name, content, share }) {
    const { link } = fieldsOf(share);
    return { name: fromBytes(sender_name), text: joinLines([fromBytes(content), link !== content && link]) };
  },
};

/** Meta writes each byte of UTF-8 as a character of its own. */
function fromBytes(value: unknown): string {
  const text = stringOf(value).normalize();
  const bytes = Buffer.from(text, "latin1");
  return bytes.toString("latin1") === text && isUtf8(bytes) ? bytes.toString() : text;
}

const CHAT_TYPE = /^((personal|bot)_chat|saved_messages|(private|public)_(group|supergroup|channel))$/;
const isChat = ({ type, messages }: Fields): boolean =>
  Array.isArray(messages) && (CHAT_TYPE.test(stringOf(type)) || "text_entities" in fieldsOf(messages[0]));
const chatsIn = (record: Fields): Fields[] =>
  [record, ...[record.chats, record.left_chats].flatMap((one) => objectsIn(fieldsOf(one).list))].filter(isChat);

/** Telegram Desktop's result.json: one chat, or a whole account. */
export const telegram: App = {
  name: "Telegram",
  wrote: (record) => chatsIn(record).length > 0,
  chats: (record) =>
    chatsIn(record).map(({ id, name, messages }) => ({ id, title: name, said: objectsIn(messages).map(telegramSaid) })),
};

function telegramSaid(record: Fields): Said {
  const { type, from, from_id, forwarded_from, photo, file, file_name, media_type, sticker_emoji, poll } = record;
  const values = (details: unknown): string => Object.values(fieldsOf(details)).filter(Boolean).join(" ");
  // Without its media, the export has "(File not included…)" in place of a path.
  const path = /^[^(]/.test(stringOf(file)) ? stringOf(file).split("/").at(-1) : undefined;
  // Formatted text is a list of strings and entities.
  const pieces = [record.text].flat().map((piece) => {
    const { text, href } = fieldsOf(piece);
    return stringOf(text ?? piece) + (href ? ` (${stringOf(href)})` : "");
  });
  const text = joinLines([
    forwarded_from && attachment(forwarded_from, "forwarded from"),
    photo && attachment("", "photo"),
    file && attachment(sticker_emoji ?? file_name ?? path, stringOf(media_type).replaceAll("_", " ") || undefined),
    record.location_information && attachment(record.address || values(record.location_information), "location"),
    record.contact_information && attachment(values(record.contact_information), "contact"),
    poll && attachment(fieldsOf(poll).question, "poll"),
    pieces.join(""),
  ]);
  // A deleted account has an id and no name.
  const name = from ?? from_id ?? "";
  return { record, name, text, time: telegramTime(record), leftOut: type === "service" ? "appNotices" : undefined };
}

/** `date` is the exporter's local time. Its distance from `date_unixtime` is the offset. */
function telegramTime({ date, date_unixtime }: Fields): unknown {
  const minutes = (Date.parse(`${stringOf(date)}Z`) / 1000 - Number(date_unixtime)) / 60;
  if (!Number.isInteger(minutes) || Math.abs(minutes) > 14 * 60) return date ?? date_unixtime;
  return `${date}${minutes < 0 ? "-" : "+"}${new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16)}`;
}

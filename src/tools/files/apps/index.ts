import { type Fields, stringOf } from "../../../core/base/fields.js";
import type { Conversation } from "../common/conversation.js";
import { fail } from "../common/problem.js";
import type { Reading } from "../common/reading.js";
import { idOf } from "../common/values.js";
import { withReplies } from "../records/branches.js";
import { readRecords } from "../records/read-records.js";
import { notePages } from "../records/unread.js";
import { aiStudio, chatGpt, claude, libreChat } from "./assistants.js";
import { discord, messenger, slack, telegram } from "./chats.js";
import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";
import { freshdesk, intercom, zendesk } from "./helpdesks.js";
import { langfuse } from "./langfuse.js";
import { n8n, shareGpt } from "./turns.js";

/** A column that the user names takes the place of these apps' own. The others have no columns to name. */
const WITH_COLUMNS = [telegram, zendesk, intercom, freshdesk, slack, discord, messenger, libreChat];
const APPS = [chatGpt, claude, aiStudio, claudeCode, codex, ...WITH_COLUMNS, langfuse, n8n, shareGpt];

/** Reads records as the export of the app that wrote them, if we know it. */
export function readAppExport(records: Fields[], reading: Reading): Conversation[] | undefined {
  const apps = reading.options.roleColumn || reading.options.textColumn ? WITH_COLUMNS : APPS;
  const app = apps.find(({ wrote }) => records.some(wrote));
  if (!app) return undefined;
  reading.app = app.name;
  if ("message" in app) {
    const said = withReplies(records, reading).map((one) => ({ ...one, ...app.message(one.record) }));
    return readRecords(said, reading);
  }
  for (const record of records) notePages(record, reading);
  const stray = "chats" in app && records.find((record) => !app.wrote(record));
  if (stray) fail("notConversation", [], { record: stray });
  const chats = "chats" in app ? records.flatMap(app.chats) : app.log(records);
  return chats.flatMap(({ said, system, tools, ...chat }) => {
    const [id, title] = [idOf(chat.id), stringOf(chat.title)];
    const shared = { ...(id && { id }), ...(title && { title }), ...(system && { system }), ...(tools && { tools }) };
    return readRecords(said, reading).map((conversation) => ({ ...shared, ...conversation }));
  });
}

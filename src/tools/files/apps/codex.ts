// A rollout file of Codex. Its `response_item` lines hold items of the Responses API, and its events mostly repeat them.
import { type Fields, fieldsOf, isFields, stringOf } from "../../../core/base/fields.js";
import type { App, Chat, Said } from "./app.js";

const SENT = /^(message|reasoning|\w+_(call|output))$/;
/** Lines and items that hold settings, or repeat what the items say. */
const BOOKKEEPING = /^(event_msg|turn_context|world_state|compacted|compaction\w*|ghost_snapshot)$/;
/** Codex sends these as the user. */
const CONTEXT = /^\s*(<(environment_context|user_instructions|turn_aborted)>|# AGENTS\.md instructions)/;
const EVENTS: Fields = { user_message: "user", agent_message: "assistant" };

const textsOf = ({ content }: Fields): string[] => [content].flat().map((one) => stringOf(fieldsOf(one).text ?? one));
const opensTurn = ({ value = {}, leftOut }: Said): boolean =>
  value.role === "user" && !leftOut && !CONTEXT.test(textsOf(value).join(""));

export const codex: App = {
  name: "Codex",
  // Early versions wrote the items bare, between lines with a `record_type`.
  wrote: ({ type, payload, record_type }) =>
    record_type === "state" || (isFields(payload) && /^(session_meta|response_item|event_msg)$/.test(String(type))),
  log(records) {
    const parts = records.map((record) => textsOf(fieldsOf(record.payload ?? record)));
    const sent = new Set(parts.flatMap((texts) => [...texts, texts.join("")]).map((text) => text.trim()));
    let chat: Chat = { said: [] };
    const chats = [chat];
    for (const record of records) {
      const payload = fieldsOf(record.payload ?? record);
      const type = stringOf(record.type === "response_item" ? payload.type : record.type);
      const [role, content] = [EVENTS[stringOf(payload.type)], stringOf(payload.message).trim()];
      const isEarlyHeader = !type && "id" in record && "timestamp" in record && !("content" in record);
      if (type === "session_meta") {
        // A resumed session repeats its own line, and a fork opens with its parent's.
        if (chat.id && (chat.id === payload.id || chat.said.length === 0)) continue;
        chat = { id: payload.id, system: stringOf(fieldsOf(payload.base_instructions).text), said: [] };
        chats.push(chat);
      } else if (payload.type === "thread_rolled_back") {
        const turns = chat.said.flatMap((one, index) => (opensTurn(one) ? index : []));
        const from = turns[Math.max(0, turns.length - Number(payload.num_turns))] ?? chat.said.length;
        for (const undone of chat.said.slice(from)) undone.leftOut ??= "otherBranches";
      } else if (SENT.test(type)) {
        chat.said.push({ record, value: { ...payload }, time: record.timestamp });
      } else if (role && content && !sent.has(content) && (payload.kind ?? "plain") === "plain") {
        chat.said.push({ record, value: { role, content }, time: record.timestamp });
      } else if (!BOOKKEEPING.test(type) && !record.record_type && !isEarlyHeader) {
        chat.said.push({ record, leftOut: "unknownRecords" });
      }
    }
    return chats;
  },
};

// A rollout file of Codex. Its `response_item` lines hold items of the Responses API, and its events repeat them.
import { type Fields, fieldsOf, isFields, stringOf } from "../../base/fields.js";
import type { Conversation } from "../common/conversation.js";
import { placeOf } from "../common/item.js";
import { leaveOut, stamp } from "../common/reading.js";
import { type App, heading, objectsIn } from "./app.js";

const SENT = /^(message|reasoning|\w+_(call|output))$/;
/** Lines and items that hold settings, or repeat what the items say. */
const BOOKKEEPING = /^(event_msg|turn_context|world_state|compacted|compaction\w*|ghost_snapshot)$/;
/** Codex sends these as the user. */
const CONTEXT = /^\s*(<(environment_context|user_instructions|turn_aborted)>|# AGENTS\.md instructions)/;

const opensTurn = ({ role, content }: Fields): boolean =>
  role === "user" && !CONTEXT.test(stringOf(objectsIn(content)[0]?.text));

function isBookkeeping(line: Fields): boolean {
  const type = line.type === "response_item" ? fieldsOf(line.payload).type : line.type;
  const isEarlyHeader = !type && "id" in line && "timestamp" in line && !("content" in line);
  return BOOKKEEPING.test(stringOf(type)) || "record_type" in line || isEarlyHeader;
}

export const codex: App = {
  name: "Codex",
  // Early versions wrote the items bare, between lines with a `record_type`.
  wrote: ({ type, payload, record_type }) =>
    record_type === "state" || (isFields(payload) && (type === "session_meta" || type === "response_item")),
  read(items, reading) {
    let messages: Fields[] = [];
    const conversations: Conversation[] = [{ messages }];
    for (const item of items) {
      const line = fieldsOf(item.value);
      const payload = fieldsOf(line.payload ?? line);
      if (line.type === "session_meta") {
        const system = stringOf(fieldsOf(payload.base_instructions).text);
        const session = heading({ id: payload.id, system });
        const current = conversations.at(-1);
        // A resumed session repeats its own line, and a fork opens with its parent's.
        if (current?.id && (current.id === session.id || messages.length === 0)) continue;
        messages = [];
        conversations.push({ ...session, messages });
      } else if (payload.type === "thread_rolled_back") {
        const turns = messages.flatMap((message, index) => (opensTurn(message) ? index : []));
        const from = turns[Math.max(0, turns.length - Number(payload.num_turns))] ?? messages.length;
        leaveOut(reading, "otherBranches", messages.splice(from).length, placeOf(item));
      } else if ((line.type === "response_item" || payload === line) && SENT.test(stringOf(payload.type))) {
        messages.push(stamp(reading, { ...payload }, line.timestamp, placeOf(item)));
      } else if (!isBookkeeping(line)) {
        leaveOut(reading, "unknownRecords", 1, placeOf(item));
      }
    }
    return conversations;
  },
};

// The tickets and conversations that helpdesks' APIs give.
import { type Fields, fieldsOf, isFields, stringOf } from "../../../core/base/fields.js";
import { fromHtml } from "../common/content.js";
import { INTERNAL_NOTE, NO_SPEAKER, type Role } from "../common/conversation.js";
import { isYes } from "../common/names.js";
import { objectsIn } from "../common/values.js";
import { type App, type Chat, nameWithId, type Said } from "./app.js";

/** The first message is the `source`, or before version 2 the `conversation_message`. A list has no parts. */
export const intercom: App = {
  name: "Intercom",
  wrote: (one) => one.type === "conversation" && isFields(one.source ?? one.conversation_message),
  chats({ id, title, created_at, source, conversation_message, conversation_parts }) {
    const { conversation_parts: parts, total_count = 0 } = fieldsOf(conversation_parts);
    const said = [fieldsOf(source ?? conversation_message), ...objectsIn(parts)].map((record): Said => {
      const { type, name, id = type } = fieldsOf(record.author);
      const role = /^(user|lead|contact)$/.test(stringOf(type)) ? "user" : "assistant";
      const speaker = /^note/.test(stringOf(record.part_type)) ? INTERNAL_NOTE : nameWithId(name, id);
      return { record, name: speaker, role, text: fromHtml(record.body), time: record.created_at ?? created_at };
    });
    if (!parts || Number(total_count) >= said.length) said.push({ leftOut: "noReplies" });
    return [{ id, title, said }];
  },
};

const isReply = (record: Fields): boolean => "incoming" in record && "body_text" in record;

/** A ticket with its conversations, or those alone. A ticket whose `source` is 10 is an email that an agent began. */
export const freshdesk: App = {
  name: "Freshdesk",
  wrote: (record) => isReply(record) || ("description_text" in record && "requester_id" in record),
  log(records) {
    if (records.some(isReply)) return [{ said: records.map(freshdeskSaid) }];
    return records.map(({ id, subject, description_text, requester_id, source, conversations, ...ticket }) => {
      const author = source === 10 ? { incoming: false } : { incoming: true, user_id: requester_id };
      const first = { ...ticket, ...author, body_text: description_text };
      const said = [first, ...objectsIn(conversations)].map(freshdeskSaid);
      return { id, title: subject, said: conversations ? said : [...said, { leftOut: "noReplies" }] };
    });
  },
};

function freshdeskSaid(record: Fields): Said {
  const role = isYes(record.incoming) ? "user" : "assistant";
  const text = stringOf(record.body_text).trim() || fromHtml(record.body);
  return { record, name: record.user_id ?? role, role, text };
}

const CHAT_CLOCK = /^\(\d\d?:\d\d:\d\d(?: [AP]M)?\) /m;
const isComment = (record: Fields): boolean => "author_id" in record && ("body" in record || "plain_body" in record);
const isTicket = ({ comments }: Fields): boolean => objectsIn(comments).some(isComment);

/** A ticket's comments, or tickets that each hold theirs. */
export const zendesk: App = {
  name: "Zendesk",
  wrote: (one) => isTicket(one) || objectsIn(one.tickets).some(isTicket) || (isComment(one) && "public" in one),
  log(records) {
    if (records.some(isComment)) return [zendeskTicket({ comments: records })];
    const ticketsIn = ({ users, ticket, tickets, ...page }: Fields): Fields[] =>
      objectsIn(tickets ?? [page]).map((own) => ({ users, ...fieldsOf(ticket), ...own }));
    return records.flatMap(ticketsIn).map(zendeskTicket);
  },
};

function zendeskTicket(ticket: Fields): Chat {
  const people = [ticket.users, ticket.requester, ticket.submitter, ticket.assignee, ticket.collaborator].flat();
  const users = new Map(people.filter(isFields).map((user) => [String(user.id), user]));
  const roleOf = (id: string): Role | undefined => {
    const stated = users.get(id)?.role;
    if (stated) return stated === "end-user" ? "user" : "assistant";
    if (id === String(ticket.requester_id ?? fieldsOf(ticket.requester).id)) return "user";
    return id === String(ticket.assignee_id ?? fieldsOf(ticket.assignee).id) ? "assistant" : undefined;
  };
  // The API can list the newest first, while the lines within a chat run forward.
  const timeOf = ({ created_at }: Fields): number => Date.parse(stringOf(created_at));
  const comments = objectsIn(ticket.comments).sort((one, other) => timeOf(one) - timeOf(other) || 0);
  const said = comments.flatMap((record): Said[] => {
    const [id, text] = [String(record.author_id ?? ""), stringOf(record.body ?? record.plain_body)];
    const isChat = (fieldsOf(record.via).channel === "chat_transcript" || id === "-1") && CHAT_CLOCK.test(text);
    const author = record.role ?? nameWithId(users.get(id)?.name ?? record.author, id);
    if (!isChat) return [{ record, name: author, role: roleOf(id), text }];
    // Chat and messaging add a whole session as one comment, with lines like `(10:32:05) Name: text`.
    const lines = text.split(CHAT_CLOCK).filter((line) => line.trim());
    return lines.map((line) => {
      const [, name = NO_SPEAKER, words = line] = /^(?!\*\*\*)([^:\n]{1,200}):\s(.*)$/s.exec(line) ?? [];
      const roles = [...users].filter(([, user]) => user.name === name).map(([key]) => roleOf(key));
      const value = { ticket_id: record.ticket_id, created_at: record.created_at };
      return { record, value, name, role: roles.length === 1 ? roles[0] : undefined, text: words.trim() };
    });
  });
  return { id: ticket.id, title: ticket.subject, said };
}

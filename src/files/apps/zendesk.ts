// A ticket's comments from Zendesk's API, or the tickets of its JSON export, each with its comments.
import { type Fields, fieldsOf, isFields, stringOf } from "../../base/fields.js";
import { type Conversation, group, INTERNAL_NOTE, NO_SPEAKER, type Role } from "../common/conversation.js";
import { at, entriesOf, type Item, idOf, placeOf } from "../common/item.js";
import { type Reading, stamp } from "../common/reading.js";
import { type App, attachment, heading, joinLines, objectsIn } from "./app.js";

const ROLES = new Map<unknown, Role>([
  ["end-user", "user"],
  ["agent", "assistant"],
  ["admin", "assistant"],
]);

const CHAT_CLOCK = /^\(\d\d?:\d\d:\d\d(?: [AP]M)?\) /m;

const isComment = (record: Fields): boolean => "author_id" in record && ("body" in record || "plain_body" in record);
const isTicket = ({ comments }: Fields): boolean => objectsIn(comments).some(isComment);

export const zendesk: App = {
  name: "Zendesk",
  wrote: (record) =>
    isTicket(record) || objectsIn(record.tickets).some(isTicket) || (isComment(record) && "public" in record),
  read(items, reading) {
    if (items.some(({ value }) => isComment(fieldsOf(value)))) return readComments(items, {}, reading);
    return items.flatMap((item) => {
      const page = fieldsOf(item.value);
      if (page.next_page || page.previous_page || fieldsOf(page.meta).has_more)
        reading.notices.push({ code: "morePages", values: [] });
      return (page.tickets ? entriesOf(item, "tickets") : [item]).flatMap((entry) => {
        const ticket: Fields = { users: page.users, ...fieldsOf(page.ticket), ...fieldsOf(entry.value) };
        const named = at(entry, () => heading({ id: ticket.id, title: ticket.subject }));
        return readComments(entriesOf(entry, "comments"), ticket, reading).map((one) => ({ ...named, ...one }));
      });
    });
  },
};

function readComments(items: Item[], ticket: Fields, reading: Reading): Conversation[] {
  const people = [ticket.users, ticket.requester, ticket.submitter, ticket.assignee, ticket.collaborator].flat();
  const users = new Map(people.filter(isFields).map((user) => [String(user.id), user]));
  const roleOf = (id: string): Role | undefined => {
    const stated = ROLES.get(users.get(id)?.role);
    if (stated) return stated;
    if (id === String(ticket.requester_id ?? fieldsOf(ticket.requester).id)) return "user";
    return id === String(ticket.assignee_id ?? fieldsOf(ticket.assignee).id) ? "assistant" : undefined;
  };
  // The API can list the newest first.
  const timeOf = ({ value }: Item): number => Date.parse(stringOf(fieldsOf(value).created_at));
  const entries = items
    .toSorted((one, other) => timeOf(one) - timeOf(other) || 0)
    .flatMap((item) => {
      const comment = fieldsOf(item.value);
      const place = placeOf(item);
      const id = at(item, () => idOf(comment.ticket_id));
      const chat = chatIn(comment);
      if (chat.length > 0) {
        return chat.map(({ name, content }) => {
          const message = { role: undefined, content };
          const namesakes = [...users].filter(([, user]) => user.name === name).map(([key]) => roleOf(key));
          reading.spoken.push({ message, name, role: namesakes.length === 1 ? namesakes[0] : undefined, place });
          return { id, message: stamp(reading, message, comment.created_at, place) };
        });
      }
      const files = objectsIn(comment.attachments).map(({ file_name }) => attachment(file_name));
      const message = { role: undefined, content: joinLines([comment.body ?? comment.plain_body, ...files]) };
      const author = at(item, () => idOf(comment.author_id)) ?? "";
      const known = stringOf(users.get(author)?.name);
      if (String(comment.public).toLowerCase() === "false")
        reading.spoken.push({ message, name: INTERNAL_NOTE, place });
      else reading.spoken.push({ message, name: known ? `${known} (${author})` : author, role: roleOf(author), place });
      return [{ id, message: stamp(reading, message, comment.created_at, place) }];
    });
  return group(entries);
}

/** Chat and messaging add a whole session as one comment, with lines like `(10:32:05) Name: text`. */
function chatIn({ via, author_id, body, plain_body }: Fields): { name: string; content: string }[] {
  if (fieldsOf(via).channel !== "chat_transcript" && String(author_id) !== "-1") return [];
  const [above = "", ...entries] = stringOf(body ?? plain_body).split(CHAT_CLOCK);
  if (entries.length === 0) return [];
  // What has no speaker, such as a visitor's arrival, is left out like any row without one.
  const said = entries.map((entry) => {
    const [, name = "", content = entry] = /^(?!\*\*\*)([^:\n]{1,200}):\s(.*)$/s.exec(entry) ?? [];
    return { name, content: content.trim() };
  });
  return above.trim() ? [{ name: NO_SPEAKER, content: above.trim() }, ...said] : said;
}

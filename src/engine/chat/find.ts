import type { ChatStore, StoredChat } from "../../state/chat-store.js";
import type { MessageList } from "../list-reader.js";
import { type Activity, beginsWith, endingOf, markOf } from "./activity.js";
import { type Comparison, compareResults, type Result } from "./results.js";

/** A request, as far as it says which chat it belongs to. `list.hash` is that of the outline. */
export interface Request {
  scope: string;
  user: string | null;
  list: MessageList;
  results: Result[];
}

/** A chat that has something in common with a request. */
export interface Relative extends Comparison {
  chat: StoredChat;
  activity: Activity;
  /** The length of the longest of its beginnings that the request has too. */
  shared: number;
}

export interface Found {
  /** The chat that the request goes on from, or edits. */
  same?: Relative;
  /** Otherwise: one that it branches off, whose summaries of their common messages it may copy. */
  parent?: Relative;
  /** And one whose last messages it has, though it does not begin as that one did. */
  rewritten?: Relative;
}

const FIRST_BATCH = 8;
const LARGEST_BATCH = 400;
/** How many messages a client is taken to add between two requests, at most. */
const MOST_ADDED = 32;

export async function findChat(store: ChatStore, request: Request): Promise<Found> {
  const relatives = await findByBeginning(store, request);
  const sameOnes = relatives.filter((relative) => isSameChat(relative, request.list));
  const [best] = sameOnes.length > 0 ? sameOnes : relatives;
  const isClear = best !== undefined && !relatives.some((other) => blanksAnother(best, other));
  if (isClear && sameOnes.length > 0) return { same: best };
  return { parent: isClear ? best : undefined, rewritten: await findByEnding(store, request) };
}

/** Best first. A live chat's last request is near the end of this one, so the longest beginnings are asked for first. */
async function findByBeginning(store: ChatStore, request: Request): Promise<Relative[]> {
  const { list } = request;
  for (let end = list.length, size = FIRST_BATCH; end > 0; end -= size, size = Math.min(size * 4, LARGEST_BATCH)) {
    const from = Math.max(0, end - size);
    const hashes = Array.from({ length: end - from }, (_, at) => list.hash(from + at + 1));
    const relatives = await relativesBy(hashes, store, request);
    if (relatives.length > 0) return relatives.sort(bestFirst);
  }
  return [];
}

async function findByEnding(store: ChatStore, request: Request): Promise<Relative | undefined> {
  const { list, scope } = request;
  // A chat of the same length that ends alike is another conversation on the same script, so the search starts before it.
  const endings = Array.from({ length: MOST_ADDED }, (_, back) => endingOf(list, list.length - 2 - back, scope) ?? []);
  const relatives = await relativesBy(endings.flat(), store, request);
  return relatives
    .filter(
      ({ shared, differsAt, blanked, activity }) =>
        Math.min(shared, differsAt) < activity.head[0] - 1 || blanked.length > 0,
    )
    .sort(newestFirst)[0];
}

/** A chat with no user yet may be given one. */
async function relativesBy(
  hashes: string[],
  store: ChatStore,
  { scope, user, list, results }: Request,
): Promise<Relative[]> {
  if (hashes.length === 0) return [];
  const chats = await store.find(user === null ? hashes : [...hashes, ...hashes.map((hash) => markOf(hash, user))]);
  return chats
    .filter((chat) => chat.scope === scope && (chat.user === null || chat.user === user))
    .map((chat) => {
      const activity: Activity = JSON.parse(chat.activity);
      const shared = [...activity.earlier, activity.head].findLast((one) => beginsWith(list, one))?.[0] ?? 0;
      const isLikelySame = chat.user !== null || (list.length > activity.head[0] && shared >= activity.head[0] - 1);
      return { chat, activity, shared, ...compareResults(results, activity.results, isLikelySame) };
    });
}

function bestFirst(a: Relative, b: Relative): number {
  return (
    Number(b.chat.user !== null) - Number(a.chat.user !== null) ||
    Math.min(b.shared, b.differsAt) - Math.min(a.shared, a.differsAt) ||
    a.blanked.length - b.blanked.length ||
    newestFirst(a, b)
  );
}

/** Within one millisecond, the chat that follows more rewrites is the later. */
function newestFirst(a: Relative, b: Relative): number {
  return b.chat.updatedAt - a.chat.updatedAt || b.activity.rewrites - a.activity.rewrites;
}

/**
 * The request holds all of the last one. Or it holds more than the opening, and has replaced the last message or gone back
 * to edit one. Two branches that both go on are longer than that allows, so each gets a chat.
 */
function isSameChat({ shared, differsAt, activity }: Relative, list: MessageList): boolean {
  const [last] = activity.head;
  if (differsAt < shared) return false;
  return shared === last || (shared > activity.opening && (shared === last - 1 || list.length <= last));
}

/** Whether a blanked result could as well have been the other chat's, which said something else. */
function blanksAnother(best: Relative, other: Relative): boolean {
  if (other.differsAt < other.shared) return false;
  return best.blanked.some((index) => {
    const [own, others] = [best.activity.results[index], other.activity.results[index]];
    return others !== undefined && others[0] < other.shared && others[2] !== own?.[2];
  });
}

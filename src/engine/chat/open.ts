import type { ChatStore, ChatVisit } from "../../state/chat-store.js";
import { type Checkpoint, type Draft, endOf } from "../../state/checkpoint.js";
import type { Store } from "../../state/store.js";
import { emptyMemory, sortByKind } from "../../state/stored.js";
import type { Engine } from "../engine.js";
import { CheckpointStore } from "../list/checkpoint-store.js";
import { matches, type OpenList } from "../list/open.js";
import type { MessageList } from "../list-reader.js";
import { type Activity, beginningOf, beginsWith, endingOf, markOf } from "./activity.js";
import { findChat, type Relative, type Request } from "./find.js";
import { marksOf, withResults } from "./results.js";
import { type ChatState, changeState, readChatState, writeChatState } from "./state.js";

export interface Opening extends Request {
  model: string | null;
  engine: Engine;
  store: Store & { chats: ChatStore };
  /** The same messages, with the hash that takes in their results. */
  exact: OpenList;
}

export interface OpenChat {
  id: string;
  /** With this request in it, but not yet its report. */
  activity: Activity;
}

const EARLIER_REQUESTS = 2;
/** A client that has rewritten its history so many times in a row always will, and keeps one chat from then on. */
const HABITUAL_REWRITES = 2;

/** Finds the request's chat, or stores a new one. That comes before the turn, so that it can be erased during it. */
export async function openChat(opening: Opening): Promise<OpenChat> {
  const { store, list, engine } = opening;
  const { same, parent, rewritten } = await findChat(store.chats, opening);
  if (same && (await goesOn(same, opening))) {
    const activity = nextActivity(opening, same);
    // Two customers may name the same chat at once. The store gives it to the first.
    const isOwn =
      same.chat.user === opening.user || (await store.chats.visit(same.chat.id, visitOf(activity, opening, undefined)));
    if (isOwn) return { id: same.chat.id, activity };
  }

  const results = marksOf(opening.results, parent?.activity.results, parent?.blanked);
  const bound = { ...opening, list: withResults(list, results) };
  const state = parent ? await inherit(parent, opening, bound.list) : undefined;
  const start = state?.memory.checkpoints.length ? state : ((await takeUnowned(bound)) ?? state);
  const activity = {
    ...nextActivity(opening),
    results,
    opening: Math.min(list.length, parent?.activity.opening ?? list.length),
    rewrites: rewritten ? rewritten.activity.rewrites + 1 : 0,
  };
  const visit = visitOf(activity, opening, start);
  if (rewritten && rewritten.activity.rewrites >= HABITUAL_REWRITES) {
    const { id } = rewritten.chat;
    engine.shared.forgetWork(id);
    const replace = (old: ChatState): ChatState | undefined =>
      old.correctedAt ? undefined : (start ?? { memory: emptyMemory() });
    if ((await changeState(store.chats, id, replace)) && (await store.chats.visit(id, visit))) return { id, activity };
  }
  const id = `chat_${crypto.randomUUID().replaceAll("-", "")}`;
  await store.chats.create({ id, scope: opening.scope, ...visit }, start ? writeChatState(start) : null);
  return { id, activity };
}

/** Where no user is named, an edit of what was corrected cannot be told from another customer who began alike. */
async function goesOn({ chat, shared, activity }: Relative, { store, list }: Opening): Promise<boolean> {
  if (shared === activity.head[0] || chat.user !== null) return true;
  const loaded = await store.chats.load(chat.id);
  const correctedAt = loaded && readChatState(loaded).correctedAt;
  return !correctedAt || beginsWith(list, correctedAt);
}

function nextActivity({ list, results, model, engine }: Opening, same?: Relative): Activity {
  const before = same ? [...same.activity.earlier, same.activity.head] : [];
  const requests = before
    .filter((one) => one[0] < list.length - 1 && beginsWith(list, one))
    .slice(-2 * EARLIER_REQUESTS);
  return {
    version: 1,
    model,
    finalPrompt: engine.settings.finalPrompt,
    opening: same?.activity.opening ?? list.length,
    earlier: list.length > 1 ? [...requests, beginningOf(list, list.length - 1)] : [],
    head: beginningOf(list, list.length),
    results: marksOf(results, same?.activity.results, same?.blanked),
    rewrites: 0,
  };
}

/** The ends of its checkpoints are among the marks, so that a branch from further back finds a summary to start from. */
export function visitOf(activity: Activity, { list, scope, user }: Request, state: ChatState | undefined): ChatVisit {
  const ends = (state?.memory.checkpoints ?? []).map(({ digest }) => beginningOf(list, endOf(digest)));
  const hashes = [...ends, ...activity.earlier, activity.head].filter(([length]) => length > 0).map(([, hash]) => hash);
  const ending = endingOf(list, list.length - 1, scope);
  const marks = [...new Set(ending ? [...hashes, ending] : hashes)].map((hash) => markOf(hash, user));
  return { user, marks, activity: JSON.stringify(activity) };
}

/** A branch copies the summaries of the messages that it has too. Corrections come only with all that they were made on. */
async function inherit(
  { chat, differsAt, activity }: Relative,
  { store, list }: Opening,
  bound: MessageList,
): Promise<ChatState | undefined> {
  const loaded = await store.chats.load(chat.id);
  if (!loaded) return undefined;
  const { memory, correctedAt } = readChatState(loaded);
  if (correctedAt && !(correctedAt[0] <= differsAt && beginsWith(list, correctedAt))) return undefined;
  const isCommon = ({ digest }: Checkpoint | Draft): boolean =>
    endOf(digest) <= Math.min(differsAt, activity.head[0]) && matches(digest, bound);
  return {
    memory: { ...memory, ...sortByKind([...memory.checkpoints, ...memory.drafts].filter(isCommon)) },
    correctedAt,
  };
}

/** A store of format 1 holds the proxy's checkpoints with no chat. They move into the chat, where they can be erased. */
async function takeUnowned({ store, exact, list, engine }: Opening): Promise<ChatState | undefined> {
  const unowned = new CheckpointStore(store, exact.owner, engine);
  const found = list.length > 1 ? await unowned.find(exact.list) : [];
  if (found.length === 0) return undefined;
  const moved = found.map((saved): Checkpoint | Draft => {
    const digest = { ...saved.digest, hash: list.hash(endOf(saved.digest)) };
    if (saved.kind === "draft") return { ...saved, digest };
    const { fixedAt, hash } = saved.view;
    const view = beginsWith(exact.list, [fixedAt, hash]) ? { ...saved.view, hash: list.hash(fixedAt) } : saved.view;
    return { ...saved, digest, view };
  });
  await unowned.prune(exact.list, list.length);
  return { memory: { ...emptyMemory(), ...sortByKind(moved) } };
}

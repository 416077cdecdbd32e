import { checkOptions, isStore, isText, type Rules } from "../../base/options.js";
import { addPins } from "../../facts/pins.js";
import { type Checkpoint, type Draft, endOf, hasBacklog } from "../../state/checkpoint.js";
import type { Report } from "../../state/report.js";
import type { Store } from "../../state/store.js";
import { type Memory, readState, type State, sortByKind, writeState } from "../../state/stored.js";
import type { Engine } from "../engine.js";
import type { MessageList } from "../list-reader.js";
import { TURN_RULES, type TurnOptions } from "../options.js";
import { replacedHistory } from "../replace.js";
import { tracePrepare } from "../trace.js";
import { type Outcome, Turn } from "../turn.js";
import { unwrapSystemOption } from "./carried.js";
import { CheckpointStore } from "./checkpoint-store.js";
import { erasingAfter } from "./erase.js";
import { type ListConversation, listConversation, type OpenList, openList } from "./open.js";

export interface PrepareOptions extends TurnOptions {
  /** The `state` of the previous call. */
  state?: State | null;
  /** For a host that cannot keep `state`: checkpoints are saved here, and found by the hash of the history. */
  store?: Store;
  /** Keeps one tenant's checkpoints apart from another's. */
  scope?: string;
  /** Facts to list with every summary from now on. */
  pin?: string[];
}

export interface Prepared<Message> {
  /** Send these to the model. */
  messages: Message[];
  /** Only when the `system` option was given: send this in its place. */
  system?: string;
  /** Store this: the whole conversation, or its replacement under `outputMessagesKey: "messages"`. */
  history: Message[];
  state: State;
  report: Report;
}

const RULES: Rules<keyof PrepareOptions> = {
  ...TURN_RULES,
  state: [() => true, ""],
  store: isStore,
  scope: isText,
  pin: [Array.isArray, "a list of texts"],
};

/** Earlier checkpoints are kept so that an edit behind the cut does not start from nothing. */
const KEPT_CHECKPOINTS = 5;

export async function prepare<Message>(
  engine: Engine,
  messages: readonly Message[],
  given: PrepareOptions,
): Promise<Prepared<Message>> {
  const options = checkOptions(given, RULES, "prepare");
  const run = (): Promise<Prepared<Message>> => prepareList(engine, messages, options);
  return tracePrepare(undefined, () => erasingAfter(engine, options, run));
}

async function prepareList<Message>(
  engine: Engine,
  messages: readonly Message[],
  options: PrepareOptions,
): Promise<Prepared<Message>> {
  const stored = readState(options.state, "state");
  const memory = { ...stored, pins: addPins(stored.pins, options.pin ?? [], engine.settings) };
  const { systemOption, carried } = unwrapSystemOption(options.system, memory, engine);
  // The caller may go on changing its list while this waits.
  const whole = Array.isArray(messages) ? messages.slice() : messages;
  const opened = await openList(whole, memory, options.scope ?? "", engine, carried);
  const store = options.store && new CheckpointStore(options.store, opened.owner, engine);

  async function run(): Promise<Prepared<Message>> {
    const conversation = store
      ? await findInStore(opened, memory, engine, store)
      : listConversation(opened, memory, engine);
    const outcome = await new Turn(engine, conversation, { ...options, system: systemOption }).run();
    const { checkpoint, changed, system, report } = outcome;
    if (store && changed && checkpoint && (checkpoint.digest.firstKept > 0 || checkpoint.view.cleared)) {
      await save(checkpoint, outcome.conversation.checkpoint, opened.list, store);
    }
    engine.paidAnswers.forget(outcome.spent);
    return {
      messages: outcome.messages as Message[],
      ...(system !== undefined && { system }),
      history: ((await replacement(outcome, engine)) ?? whole) as Message[],
      state: writeState(nextMemory(outcome, KEPT_CHECKPOINTS)),
      report,
    };
  }
  return store ? engine.listQueues.run(opened.list.hash(opened.list.length), run, options.signal) : run();
}

/** The checkpoint before it stays too, for an edit behind the cut. Older ones go. */
async function save(
  checkpoint: Checkpoint,
  previous: Checkpoint | undefined,
  list: MessageList,
  store: CheckpointStore,
): Promise<void> {
  await store.save(checkpoint, list);
  if (previous && endOf(previous.digest) < endOf(checkpoint.digest))
    await store.prune(list, endOf(previous.digest) - 1);
}

/** Starts from this process's cache if it has a checkpoint. The planner asks for a reload when that is not enough. */
async function findInStore(
  opened: OpenList,
  memory: Memory,
  engine: Engine,
  store: CheckpointStore,
): Promise<ListConversation> {
  const including = (found: (Checkpoint | Draft)[]): ListConversation => {
    const known = sortByKind([...memory.checkpoints, ...memory.drafts, ...found]);
    return listConversation(opened, { ...memory, ...known }, engine, (draft) => store.save(draft, opened.list));
  };
  const reload = async (): Promise<ListConversation> => including(await store.find(opened.list));
  const cached = including(store.findCached(opened.list));
  return cached.checkpoint ? { ...cached, reload } : reload();
}

/** The turn's checkpoint, unless it is only a record that the messages came with. */
function ownCheckpoint({ checkpoint, changed }: Outcome<ListConversation>): Checkpoint | undefined {
  return checkpoint && (changed || checkpoint.digest.firstKept > 0) ? checkpoint : undefined;
}

/** History is replaced only once the model has read all that would go. */
async function replacement(outcome: Outcome<ListConversation>, engine: Engine): Promise<object[] | undefined> {
  const { outputMessagesKey, summaryRole } = engine.settings;
  const checkpoint = ownCheckpoint(outcome);
  if (outputMessagesKey !== "messages" || !checkpoint || hasBacklog(checkpoint.digest)) return undefined;
  const { system, format } = outcome.conversation;
  const role = outcome.system === undefined ? summaryRole : "user";
  return replacedHistory(
    { checkpoint, system, format, items: outcome.originals, role, cacheMark: outcome.cacheMark },
    engine,
  );
}

/** What to remember after a turn, with the newest `kept` checkpoints. */
export function nextMemory(outcome: Outcome<ListConversation>, kept: number): Memory {
  const { conversation, draft } = outcome;
  const newest = ownCheckpoint(outcome);
  const earlier = conversation.matching.filter(({ digest }) => digest.hash !== newest?.digest.hash);
  const checkpoints = (newest ? [...earlier, newest] : earlier).slice(-kept);
  return { checkpoints, drafts: draft ? [draft] : [], pins: conversation.pins, removed: conversation.removed };
}

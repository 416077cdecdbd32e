import { SummarizerError } from "../../base/errors.js";
import { Log } from "../../base/events.js";
import { checkOptions, isStore, type Rules } from "../../base/options.js";
import { tokensOf } from "../../messages/item.js";
import { readState } from "../../migrations/state.js";
import { settingsKeyOf } from "../../plan/view.js";
import { asOwnWords, UNPROVEN_RECORD } from "../../state/own-words.js";
import { matches, pastBlanks, withProofs } from "../../state/proof.js";
import type { Store } from "../../state/store.js";
import { emptyMemory, type Memory, type State, writeState } from "../../state/stored.js";
import { BRIEF_RULES, type Brief, type BriefOptions, brief } from "../brief.js";
import { withPins } from "../correct.js";
import type { Engine } from "../engine.js";
import { forgettingIfErased } from "../forget.js";
import { TURN_RULES, type TurnOptions } from "../options.js";
import { deletes, replacedHistory } from "../replace.js";
import { type Slot, takeTurn } from "../slot.js";
import { followsRewrite } from "../stored/find.js";
import { ownerOf } from "../stored/slot.js";
import { warnOfRewrite } from "../stored/warn.js";
import { tracePrepare } from "../trace.js";
import { type Outcome, type Sendable, sendable } from "../turn.js";
import { listOwner } from "../users/erase.js";
import { WHOSE_RULES, type Whose } from "../users/ticket.js";
import { noteRecord, opensWithRecord } from "./carried.js";
import { type ListConversation, listConversation, openList, ownCheckpoint, ownPartOf, savedAfter } from "./open.js";
import { findListSlot, withoutOthersPins } from "./stored.js";
import { type ListUser, openListUser } from "./user.js";

export interface PrepareOptions extends TurnOptions, Whose {
  /** The `state` of the previous call. */
  state?: State | null;
  /** For a host that cannot keep `state`: checkpoints are saved here, and found by the hash of the history. */
  store?: Store;
  /** Facts to send on every turn from now on. */
  pin?: string[];
}

export interface Prepared<Message> extends Sendable<Message> {
  /** Store this: the whole conversation, or its replacement under `outputMessagesKey: "messages"`. */
  history: Message[];
  state: State;
}

const RULES: Rules<keyof PrepareOptions> = {
  ...TURN_RULES,
  state: [() => true, ""],
  store: isStore,
  ...WHOSE_RULES,
  pin: [Array.isArray, "a list of texts"],
};

/** Earlier checkpoints are kept so that an edit behind the cut does not start from nothing. */
const KEPT_IN_STATE = 5;

/** With no store, all is in the state that the caller is given. */
const NO_SLOT: Slot = { memory: emptyMemory(), commit: async () => true, reload: async () => undefined };

export type ListOptions = Pick<PrepareOptions, "state" | "store" | "scope" | "user">;
const LIST_RULES: Rules<keyof ListOptions> = { state: RULES.state, store: isStore, ...WHOSE_RULES };

function ownerIn({ scope = "", user }: Whose): string {
  return listOwner(ownerOf(scope), user);
}

/** Erasing a user, or their scope, reaches the work too. */
function erasably<Value>(engine: Engine, { scope, user }: Whose, work: () => Promise<Value>): Promise<Value> {
  const ofUser = (): Promise<Value> => forgettingIfErased(engine, () => ownerIn({ scope, user }), work);
  return forgettingIfErased(engine, () => ownerIn({ scope }), user ? ofUser : work);
}

export async function prepare<Message>(
  engine: Engine,
  messages: readonly Message[],
  given: PrepareOptions,
): Promise<Prepared<Message>> {
  const options = checkOptions(given, RULES, "prepare");
  return tracePrepare(undefined, () =>
    erasably(engine, options, () => prepareList<Message>(engine, messages, options)),
  );
}

export async function briefList(
  engine: Engine,
  messages: readonly object[],
  given: ListOptions & BriefOptions,
): Promise<Brief> {
  const options = checkOptions(given, { ...LIST_RULES, ...BRIEF_RULES }, "brief");
  return erasably(engine, options, async () => {
    const { conversation } = await (await readList(engine, messages, options)).open();
    return brief(engine, conversation, options);
  });
}

/** Files a list as it stands for the user's later conversations, with no turn. */
export async function rememberList(engine: Engine, messages: readonly object[], given: ListOptions): Promise<void> {
  const options = checkOptions(given, LIST_RULES, "remember");
  if (!options.user || !engine.settings.rememberUsers) {
    throw new SummarizerError("invalid_setting", "remember needs a user, and a summarizer with rememberUsers: true.");
  }
  const { open, openUser, memory } = await readList(engine, messages, options);
  // A user who was erased while the model answered has no ticket, and filing would bring the conversation back.
  if (memory.ticket && !(await (options.store ?? engine.memory).slots.load(memory.ticket))) return;
  const { conversation } = await open();
  const user = await openUser();
  await user.file(conversation, conversation.checkpoint?.digest);
}

async function readList(engine: Engine, messages: readonly unknown[], options: PrepareOptions) {
  const startedAt = Date.now();
  const given = readState(options.state, "state");
  const { scope = "", user = null, system } = options;
  const owner = ownerIn(options);
  const sender = { scope, author: owner, system, state: options.state ? given : undefined };
  const resent = await openList(messages, sender, engine);
  const { list } = resent;
  const systemTokens = tokensOf(resent.system) + engine.counter.text(resent.systemOption ?? "");
  const pins = withPins(given.pins, options.pin ?? [], engine, systemTokens);
  const memory = pastBlanks({ ...given, pins }, list, matches);
  const slots = ownPartOf(memory) ? undefined : options.store?.slots;
  const identity = { scope: ownerOf(scope), user, list, madeWith: engine.keyPrefix };

  async function open() {
    const slot = slots ? await findListSlot(identity, { slots, startedAt }, engine) : NO_SLOT;
    const stored = slot.memory.checkpoints.map((one) => withoutOthersPins(one, settingsKeyOf(engine.settings, memory)));
    const checkpoints = [...memory.checkpoints, ...stored];
    const known = { ...memory, checkpoints, drafts: [...memory.drafts, ...slot.memory.drafts] };
    const conversation = listConversation(resent, { owner, known }, engine);
    function remember(outcome: Outcome): Memory {
      const { checkpoint, changed } = outcome;
      const isWorthSaving =
        checkpoint?.digest.firstKept || checkpoint?.view.clearing || checkpoint?.digest.ledger.openedFor;
      if (!changed || !isWorthSaving) return slot.memory;
      const saved = savedAfter(conversation, outcome);
      // A record that the list came with is none of its messages' work.
      const own = saved.checkpoints.filter(
        (one) => one === checkpoint || (one.digest.firstKept > 0 && matches(one, list)),
      );
      return { ...slot.memory, ...saved, checkpoints: own };
    }
    return { slot, conversation, remember };
  }

  const place = { engine, store: options.store ?? engine.memory, startedAt };
  const openUser = (): Promise<ListUser> => openListUser({ list, scope, user, known: memory.ticket }, place);
  return { resent, sender, memory, slots, identity, open, openUser };
}

async function prepareList<Message>(
  engine: Engine,
  messages: readonly Message[],
  options: PrepareOptions,
): Promise<Prepared<Message>> {
  // The caller may go on changing its list while this waits.
  const whole = Array.isArray(messages) ? messages.slice() : messages;
  const { resent, sender, memory, slots, identity, open, openUser } = await readList(engine, whole, options);
  const { list } = resent;
  const user = await openUser();
  async function openWithEarlier() {
    const opened = await open();
    return { ...opened, conversation: { ...opened.conversation, earlier: user.earlier } };
  }
  const turn = () => takeTurn(engine, openWithEarlier, { ...options, system: resent.systemOption });
  const { outcome, conversation } = await (slots
    ? engine.listQueues.run(list.exact(list.length), turn, options.signal)
    : turn());
  await user.file(conversation, outcome.checkpoint?.digest);
  const { report } = outcome;
  if (slots && report.summarized && !conversation.checkpoint && (await followsRewrite(identity, slots))) {
    warnOfRewrite("list", report, engine, options);
  }
  if (!conversation.checkpoint?.digest.firstKept && opensWithRecord(list, engine)) {
    const log = new Log(engine.settings.onEvent, options.onEvent);
    log.warn("record_unproven", UNPROVEN_RECORD);
    report.warnings.push(...log.warnings);
  }
  noteRecord(sender, outcome.checkpoint?.view, engine);
  const next = { ...memory, ...savedAfter(conversation, outcome, KEPT_IN_STATE), ticket: user.ticket };
  return {
    ...sendable<Message>(outcome),
    history: (await historyAfter(whole as object[], conversation, outcome, engine)) as Message[],
    state: writeState(withProofs(next, list)),
  };
}

async function historyAfter(
  given: object[],
  conversation: ListConversation,
  outcome: Outcome,
  engine: Engine,
): Promise<object[]> {
  const { outputMessagesKey, summaryRole } = engine.settings;
  if (outputMessagesKey !== "messages") return given;
  const checkpoint = ownCheckpoint(conversation, outcome);
  if (checkpoint && deletes(checkpoint.digest, engine.settings)) {
    const { system, format } = conversation;
    const role = outcome.system === undefined ? summaryRole : "user";
    const { originals: items, cacheMark } = outcome;
    return replacedHistory({ checkpoint, system, format, items, role, cacheMark }, engine);
  }
  // A record that the customer typed must not pass for ours on the next turn.
  const [first] = conversation.replaced ? [] : await conversation.read([[0, 1]]);
  return given.map((message) =>
    first && message === first.message ? asOwnWords(first, engine.counter).message : message,
  );
}

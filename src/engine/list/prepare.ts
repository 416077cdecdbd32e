import { Log } from "../../base/events.js";
import { checkOptions, isStore, isText, type Rules } from "../../base/options.js";
import { tokensOf } from "../../messages/item.js";
import { readState } from "../../migrations/state.js";
import { settingsKeyOf } from "../../plan/view.js";
import { asOwnWords, UNPROVEN_RECORD } from "../../state/own-words.js";
import { matches, pastBlanks, withProofs } from "../../state/proof.js";
import type { Store } from "../../state/store.js";
import { emptyMemory, type Memory, type State, writeState } from "../../state/stored.js";
import { withPins } from "../correct.js";
import type { Engine } from "../engine.js";
import { forgettingIfErased } from "../forget.js";
import { TURN_RULES, type TurnOptions } from "../options.js";
import { deletes, replacedHistory } from "../replace.js";
import { type Slot, takeTurn } from "../slot.js";
import { followsRewrite } from "../stored/find.js";
import { warnOfRewrite } from "../stored/warn.js";
import { tracePrepare } from "../trace.js";
import { type Outcome, type Sendable, sendable } from "../turn.js";
import { noteRecord, opensWithRecord } from "./carried.js";
import {
  type ListConversation,
  listConversation,
  openList,
  ownCheckpoint,
  ownerOf,
  ownPartOf,
  savedAfter,
} from "./open.js";
import { findListSlot, withoutOthersPins } from "./stored.js";

export interface PrepareOptions extends TurnOptions {
  /** The `state` of the previous call. */
  state?: State | null;
  /** For a host that cannot keep `state`: checkpoints are saved here, and found by the hash of the history. */
  store?: Store;
  /** Keeps one tenant's checkpoints apart from another's. */
  scope?: string;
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
  scope: isText,
  pin: [Array.isArray, "a list of texts"],
};

/** Earlier checkpoints are kept so that an edit behind the cut does not start from nothing. */
const KEPT_IN_STATE = 5;

/** With no store, all is in the state that the caller is given. */
const NO_SLOT: Slot = { memory: emptyMemory(), commit: async () => true, reload: async () => undefined };

export async function prepare<Message>(
  engine: Engine,
  messages: readonly Message[],
  given: PrepareOptions,
): Promise<Prepared<Message>> {
  const options = checkOptions(given, RULES, "prepare");
  const owner = ownerOf(options.scope ?? "");
  const run = () => prepareList<Message>(engine, messages, owner, options);
  return tracePrepare(undefined, () => forgettingIfErased(engine, () => owner, run));
}

async function prepareList<Message>(
  engine: Engine,
  messages: readonly Message[],
  owner: string,
  options: PrepareOptions,
): Promise<Prepared<Message>> {
  const startedAt = Date.now();
  const given = readState(options.state, "state");
  // The caller may go on changing its list while this waits.
  const whole = Array.isArray(messages) ? messages.slice() : messages;
  const sender = {
    scope: options.scope ?? "",
    author: owner,
    system: options.system,
    state: options.state ? given : undefined,
  };
  const resent = await openList(whole, sender, engine);
  const { list } = resent;
  const systemTokens = tokensOf(resent.system) + engine.counter.text(resent.systemOption ?? "");
  const pins = withPins(given.pins, options.pin ?? [], engine, systemTokens);
  const memory = pastBlanks({ ...given, pins }, list, matches);
  const slots = ownPartOf(memory) ? undefined : options.store?.slots;
  const identity = { scope: owner, user: null, list, madeWith: engine.keyPrefix };

  async function open() {
    const slot = slots ? await findListSlot(identity, { slots, startedAt }, engine) : NO_SLOT;
    const stored = slot.memory.checkpoints.map((one) => withoutOthersPins(one, settingsKeyOf(engine.settings, memory)));
    const checkpoints = [...memory.checkpoints, ...stored];
    const known = { ...memory, checkpoints, drafts: [...memory.drafts, ...slot.memory.drafts] };
    const conversation = listConversation(resent, { owner, known }, engine);
    function remember(outcome: Outcome): Memory {
      const { checkpoint, changed } = outcome;
      if (!changed || !(checkpoint?.digest.firstKept || checkpoint?.view.cleared)) return slot.memory;
      const saved = savedAfter(conversation, outcome);
      // A record that the list came with is none of its messages' work.
      const own = saved.checkpoints.filter(
        (one) => one === checkpoint || (one.digest.firstKept > 0 && matches(one, list)),
      );
      return { ...slot.memory, ...saved, checkpoints: own };
    }
    return { slot, conversation, remember };
  }

  const turn = () => takeTurn(engine, open, { ...options, system: resent.systemOption });
  const { outcome, conversation } = await (slots
    ? engine.listQueues.run(list.exact(list.length), turn, options.signal)
    : turn());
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
  const next = { ...memory, ...savedAfter(conversation, outcome, KEPT_IN_STATE) };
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

import { expect, test } from "vitest";
import { assistant, calling, chat, prose, result, user } from "../../../test/support/chat.js";
import { DEFAULTS } from "../defaults.js";
import { countO200k, createCounter } from "../messages/counter.js";
import { readItem } from "../messages/item.js";
import { emptyDigest } from "../state/checkpoint.js";
import { planBudget } from "./budget.js";
import { nextStep } from "./next-step.js";

const counter = createCounter(countO200k, 765);

/** The step for these messages, of which the first `digest.firstKept` have been summarized. */
function plan(messages, { settings: given = {}, digest: known = {}, ...rest }: any = {}): any {
  const settings = { ...DEFAULTS, model: "extractive", ...given };
  const budget = planBudget(settings, counter, { systemTokens: 0, tools: undefined, replyTokens: undefined, scale: 1 });
  const conversation = { length: messages.length, hash: String, pins: [], removed: [], replaced: false };
  const digest = { ...emptyDigest(), ...known };
  const tail = messages.map((message, at) => readItem(message, at, counter)).slice(digest.firstKept);
  const idle = {
    view: undefined,
    earlier: [],
    needed: [],
    pointed: [],
    compact: false,
    draft: "none",
    modelPaused: false,
  };
  return nextStep({ ...idle, digest, tail, ...rest }, { settings, counter, budget, conversation, dayOf: String });
}

const cutAt = (firstKept, firstUnread = firstKept) => ({
  firstKept,
  firstUnread,
  summary: "Gist.",
  messages: firstKept,
  tokens: 45 * firstKept,
});

test("a conversation that fits is sent as it is", () => {
  const messages = chat(3);
  const { type, window, draftUpTo } = plan(messages);
  expect([type, draftUpTo]).toEqual(["send", undefined]);
  expect(window.items.map(({ message }) => message)).toEqual(messages);
});

test("one that does not is cut deep, before an assistant message", () => {
  expect(plan(chat(20))).toEqual({ type: "summarize", reason: "cut", firstKept: 37, readUpTo: 37 });
});

test("a large result that must stay is read along with the rest", () => {
  const step = plan([...chat(20), calling("a"), result("a", prose(300))]);
  expect(step).toMatchObject({ type: "summarize", firstKept: 39, readUpTo: 41 });
});

test("a summary is dropped once everything fits again, unless it was asked for", () => {
  const { view } = plan(chat(5), { digest: cutAt(5) }).window;
  expect(plan(chat(5), { digest: cutAt(5), view }).type).toBe("drop-summary");
  expect(plan(chat(5), { digest: { ...cutAt(5), forced: true }, view }).type).toBe("send");
});

test("a draft that was just adopted is not dropped, although it was counted as smaller", () => {
  expect(plan(chat(20), { digest: { ...cutAt(35), tokens: 10 } }).type).toBe("send");
});

test("compact summarizes a conversation that fits", () => {
  expect(plan(chat(3), { compact: true })).toMatchObject({ type: "summarize", firstKept: 3 });
});

test.each(["writing", "ready"])("a draft that is %s is adopted only when it is needed", (draft) => {
  const settings = { background: true };
  expect(plan(chat(20), { settings, draft }).type).toBe("adopt-draft");
  expect(plan(chat(10), { settings, draft })).toMatchObject({ type: "send" });
});

test("a draft is started as the window fills, but not beside another, or for a paused model", () => {
  const settings = { background: true };
  expect(plan(chat(12), { settings }).draftUpTo).toBeGreaterThan(15);
  expect(plan(chat(3), { settings }).draftUpTo).toBeUndefined();
  expect(plan(chat(12), { settings, draft: "writing" }).draftUpTo).toBeUndefined();
  expect(plan(chat(12), { settings, modelPaused: true }).draftUpTo).toBeUndefined();
});

test("messages that the model missed are offered to it once a turn, unless it is paused", () => {
  const digest = cutAt(35, 20);
  expect(plan(chat(20), { digest })).toEqual({ type: "summarize", reason: "backlog", firstKept: 35, readUpTo: 35 });
  expect(plan(chat(20), { digest, tried: "backlog" }).type).toBe("send");
  expect(plan(chat(20), { digest, modelPaused: true }).type).toBe("send");
});

test("older messages go before the newest is shortened", () => {
  const messages = [...chat(20), assistant(prose(30)), user(prose(40)), calling("a"), result("a", prose(930))];
  const step = plan(messages, { digest: cutAt(39), tried: "cut" });
  expect(step).toMatchObject({ type: "summarize", reason: "deep-cut", firstKept: 41 });
});

test("an exchange that grows into the room for recall leaves the record as it was", () => {
  const given = { settings: { recall: "auto" }, digest: cutAt(39) };
  const asked = [...chat(20), assistant(prose(30)), user(prose(40))];
  const { view } = plan(asked, given).window;
  const { window } = plan([...asked, calling("a"), result("a", prose(700))], { ...given, view, tried: "cut" });
  expect(window.squeezed).toBe(false);
  expect(window.view).toBe(view);
});

test("an exchange with too many parts is summarized whole, unless a call has yet to run", () => {
  const ids = Array.from({ length: 300 }, (_, at) => `call${at}`);
  const asked = [user("Check them all."), calling(...ids)];
  const answered = [...asked, ...ids.map((id) => result(id, "ok"))];
  expect(plan(answered)).toMatchObject({ type: "summarize", reason: "everything", firstKept: 302 });
  expect(plan(answered, { settings: { onOversize: "throw" } }).type).toBe("refuse");
  expect(plan(asked).type).toBe("refuse");
});

import { describe, expect, it } from "vitest";
import { createSummarizer } from "../src/index.js";
import { codes, prose, scripted, size, text } from "./support/chat.js";
import { DIALECTS } from "./support/dialects.js";
import { createHost } from "./support/hosts.js";
import { form } from "./support/notes.js";
import { brokenRules } from "./support/provider-rules.js";
import { FORMATS, textOf } from "./support/wire.js";

let ids = 0;
function step(name, input, returned, dialect: any = DIALECTS["openai-chat"]) {
  const call = { id: `c${ids++}`, name, input };
  return [...dialect.assistant({ id: call.id, calls: [call] }), ...dialect.results([[call, returned]])];
}
const file = (at, tokens = 600) => `file ${at} begins. ${prose(tokens / 2)} middle of ${at}. ${prose(tokens / 2)}`;
const work = (steps, dialect?, from = 0) =>
  Array.from({ length: steps }, (_, at) => step("read", { path: `f${from + at}` }, file(from + at), dialect));
const task = [{ role: "user", content: "Do the refactor." }];
const agent = (settings = {}, model = scripted()) => ({
  model,
  summarizer: createSummarizer({ model, preset: "agent", maxTokens: 8000, ...settings }),
});

/** Prepares after each step, as a host does. */
async function play(summarizer, opening, steps, each = (_prepared, _at) => {}, host = createHost("state")) {
  host.list = opening;
  let prepared: any;
  for (const [at, messages] of steps.entries()) {
    host.list = [...host.list, ...messages];
    prepared = await host.prepare(summarizer);
    each(prepared, at);
  }
  return prepared;
}

describe("clearing", () => {
  it("takes the large and the old first, no more than it needs, and nothing short", async () => {
    const short = step("read", { path: "short" }, file("short", 100));
    const large = step("read", { path: "large" }, file("large", 3000));
    const opening = Array.from({ length: 12 }, () => step("ls", {}, "a b")).flat();
    const all = [...task, ...opening, ...work(5).flat(), ...short, ...large, ...work(4, undefined, 5).flat()];
    const { messages } = await agent().summarizer.prepare(all);
    const stayed = ["short", "large", 0, 4].map((at) => text(messages).includes(`middle of ${at}.`));
    expect(stayed).toEqual([true, false, false, true]);
    expect(size(messages)).toBeGreaterThan(3000);
  });

  it("shows the summary model the original, and the ends of a very large one", async () => {
    const { summarizer, model } = agent();
    const huge = step("read", { path: "huge" }, `${file("huge", 40_000)} The end of it.`);
    await play(summarizer, task, [...work(6), huge, ...work(70, undefined, 6)]);
    const read = model.prompts.join();
    for (const seen of ["middle of 5.", "file huge begins", "The end of it."]) expect(read).toContain(seen);
    expect(read).not.toMatch(/middle of huge|Cleared to save/);
  });
});

describe("what steers a run", () => {
  it.each(FORMATS)("is sent at every step, whatever the model writes, in %s", async (format) => {
    const dialect = DIALECTS[format];
    const steps = [
      step("read", { path: "RULES" }, `${prose(150)} Never reset the database. ${prose(150)}`, dialect),
      step("plan", { items: `First draft. ${prose(200)}` }, "Saved.", dialect),
      ...work(6, dialect),
      step("plan", { items: `${prose(100)} Update the handbook. ${prose(100)}` }, "Saved.", dialect),
      step("ask", { question: "Keep it?" }, `${prose(100)} It stays until June. ${prose(100)}`, dialect),
      ...work(90, dialect, 6),
    ];
    const last = await play(agent().summarizer, [dialect.user("Do it.")], steps, (prepared, at) => {
      if (at < 9) return;
      expect(textOf(format, prepared)).toMatch(/Never reset the database.*Update the handbook.*until June/s);
      expect(codes(prepared)).toEqual([]);
    });
    expect(last.report.summarizedMessages).toBeGreaterThan(20);
    expect(JSON.stringify(last.messages.slice(1))).not.toContain("First draft");
  });

  it("is not an opening result that a later call has outdated", async () => {
    const steps = [step("read", { path: "a.ts" }, `${prose(99)} Old text. ${prose(99)}`), ...work(6)];
    const edited = [...steps, step("edit", { path: "a.ts" }, "ok"), ...work(70)];
    expect(text((await play(agent().summarizer, task, edited)).messages)).not.toContain("Old text");
  });

  it("can be a firm note, which says that a tool is its source", async () => {
    const model = scripted(() => form("! Never reset the staging database"));
    const rules = step("read", { path: "RULES" }, `Never reset the staging database. ${prose(2000)}`);
    const { state } = await play(agent({}, model).summarizer, task, [rules, ...work(70)], undefined, {
      async prepare(summarizer) {
        return Object.assign(this, await summarizer.prepare(this.list, { state: this.state }));
      },
    } as any);
    const [note] = state.checkpoints.at(-1).digest.ledger.notes;
    expect(note).toMatchObject({ text: "(tool read) Never reset the staging database", isFirm: true });
  });
});

describe("calls side by side", () => {
  const dialect = DIALECTS["openai-chat"];
  function together(...calls) {
    const made = calls.map(([name, input]) => ({ id: `c${ids++}`, name, input }));
    return [
      ...dialect.assistant({ id: "", calls: made }),
      ...dialect.results(made.map((call, at) => [call, calls[at][2]])),
    ];
  }
  const rules = `${prose(150)} Never reset the database. ${prose(150)}`;
  const large = ["read", { path: "main" }, file("main", 4000)];

  it.each([
    ["rules", together(["read", { command: "view", path: "RULES" }, rules], large), {}],
    ["a plan", together(["plan", { items: rules }, "ok"], large), {}],
    ["a kept tool", together(["plan", { items: rules }, "ok"], large), { keepTools: ["plan"], preset: undefined }],
  ])("keep %s beside a large result", async (_, first, settings) => {
    const steps = Array.from({ length: 70 }, (_, at) => step("read", { command: "view", path: `f${at}` }, file(at)));
    await play(agent(settings).summarizer, task, [first, ...steps], (prepared) =>
      expect([text(prepared.messages).includes(rules), codes(prepared)]).toEqual([true, []]),
    );
  });
});

it("large rules stay until the model has read them", async () => {
  const { summarizer, model } = agent();
  await play(summarizer, task, [step("read", { path: "RULES" }, file("rules", 1700)), ...work(70)], ({ messages }) =>
    expect(text(messages) + model.prompts.join()).toContain("middle of rules"),
  );
});

it("long reasoning does not take the room of what the model reads", async () => {
  const { summarizer, model } = agent();
  const [call, answer] = step("ask", {}, "It stays until June.");
  await summarizer.prepare([...task, { ...call, reasoning_content: prose(5000) }, answer, ...work(70).flat()]);
  expect(model.prompts.join()).toContain("It stays until June.");
});

it.each(FORMATS)("a repeated call is followed by a valid order of turns, in %s", async (format) => {
  const dialect = DIALECTS[format];
  const reply = dialect.assistant({ id: "long", text: prose(7900) });
  const all = [dialect.user("Do it."), ...step("plan", {}, "a b c", dialect), ...reply, dialect.user(prose(200))];
  const prepared = await agent().summarizer.prepare(all);
  expect([textOf(format, prepared).includes("a b c"), brokenRules(format, prepared)]).toEqual([true, []]);
});

describe("keepTools", () => {
  const plan = (name) => step("plan", {}, file(name, 1500));

  it.each([
    ["state", { preset: "agent" }],
    ["thread", { preset: "agent" }],
    ["state", { preset: undefined }],
    ["thread", { preset: undefined, outputMessagesKey: "messages" }],
  ])("keeps the newest call whole, with a %s and %o", async (host, settings) => {
    const { summarizer } = agent({ ...settings, keepTools: ["plan"] });
    const steps = [...work(5), plan("old"), ...work(30), plan("new"), ...work(60)];
    const check = ({ messages }, at) => at > 4 && expect(text(messages)).toContain(file(at > 35 ? "new" : "old", 1500));
    const last = await play(summarizer, task, steps, check, createHost(host));
    expect([text(last.messages).includes(file("old", 1500)), codes(last)]).toEqual([false, []]);
  });

  it("warns when it cannot fit, and must be a list", async () => {
    const steps = [step("plan", {}, file("plan", 6000)), ...work(70)];
    const last = await play(agent({ keepTools: ["plan"] }).summarizer, task, steps);
    expect(codes(last)).toContain("instruction_summarized");
    expect(() => agent({ keepTools: "plan" })).toThrow("keepTools must be a list of names");
  });
});

describe("a repeated call with a short answer", () => {
  it.each([
    ["cleared", 20, "state"],
    ["summarized", 80, "state"],
    ["summarized", 80, "thread"],
  ])("brings back the result that was %s (%i steps, %s), and the prefix then holds", async (_, length, host) => {
    const again = step("read", { path: "f6" }, "Sin cambios desde la última lectura.");
    const sent: any[] = [];
    const steps = [...work(length), again, step("ls", {}, "a b")];
    await play(agent().summarizer, task, steps, ({ messages }) => void sent.push(messages), createHost(host));
    expect(sent.slice(-3).map((messages) => text(messages).includes(file(6)))).toEqual([false, true, true]);
    expect(sent.at(-1).slice(0, -2)).toEqual(sent.at(-2));
  });
});

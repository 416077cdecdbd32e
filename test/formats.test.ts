// Needs its own process, in which nothing has loaded LangChain's classes for it.
import { describe, expect, test } from "vitest";
import { createSummarizer } from "../src/index.js";
import { prose, scripted } from "./support/chat.js";
import { BYTES, DIALECTS, deepFreeze } from "./support/dialects.js";
import { newlyBroken } from "./support/provider-rules.js";
import { type Step, simulate } from "./support/simulation.js";
import { blocksOf, type FormatName, read, textOf } from "./support/wire.js";

const STEPS: Step[] = [
  { says: 40, thinks: 20, user: 30, media: "image" },
  { says: 10, thinks: 20, calls: [60, 40, 50] },
  { says: 0, thinks: 10, calls: [30, 30], approval: true },
  { says: 50, user: 30, media: "file" },
  { says: 0, thinks: 30, calls: [900] },
  { says: 0, thinks: 10, calls: [80] },
  { says: 20, thinks: 10, user: 20 },
  { says: 10, thinks: 10, user: 10 },
];

describe.each(Object.keys(DIALECTS) as FormatName[])("%s", (format) => {
  const dialect = DIALECTS[format];
  const thought = { text: "PRIVATE THOUGHT", signature: "signed" };
  const calls = [
    { id: "a", name: "find_order", input: { order: "first" } },
    { id: "b", name: "find_stock", input: { item: "second" } },
  ];
  const approval = { id: "c", name: "refund", input: { order: "third" }, approval: true };
  const rich = () => [
    dialect.user("Look at this.", "image"),
    ...dialect.assistant({ id: "1", text: "Checking.", thought, calls }),
    ...dialect.results(calls.map((call) => [call, `found by ${call.id}`])),
    ...dialect.assistant({ id: "2", calls: [approval] }),
    ...dialect.results([[approval, "refunded"]]),
    ...dialect.assistant({ id: "3", text: "Done." }),
    dialect.user("And this.", "file"),
  ];
  const long = (id) => dialect.assistant({ id, text: prose(800) });

  describe.each(["llm_input_messages", "messages"] as const)("into %s", (outputMessagesKey) => {
    test.each([
      ["user", "state"],
      ["user", "thread"],
      ["system", "state"],
      ["system", "thread"],
    ] as const)("keeps every promise with a %s summary, kept by %s", async (summaryRole, host) => {
      const settings = { maxTokens: 600, maxSummaryTokens: 60, mediaTokens: 85, outputMessagesKey, summaryRole };
      const scenes = await simulate({ format, host, settings, system: 20, filler: "spanish", steps: STEPS });
      expect(scenes.filter(({ result }) => result.report.summarized).length).toBeGreaterThan(1);
    });
  });

  test("returns the caller's own objects when they fit, and calls no model", async () => {
    const [model, given] = [scripted(), deepFreeze(rich())];
    const { messages, history } = await createSummarizer({ model, maxTokens: 4000 }).prepare(given);
    expect(messages.map((message) => given.indexOf(message))).toEqual([...given.keys()]);
    expect(history).toEqual(given);
    expect(model.requests).toEqual([]);
  });

  test("keeps media, calls, approvals, reasoning and unknown fields after the cut, as the caller's own objects", async () => {
    const summarizer = createSummarizer({ model: scripted(), maxTokens: 8000, mediaTokens: 85 });
    const rounds = Array.from({ length: 8 }, (_, round) => [dialect.user(prose(300)), ...long(`0${round}`)]);
    const opening = [...rounds.flat(), dialect.user("Go on.")];
    const { state } = await summarizer.prepare(opening);
    const later = deepFreeze([...dialect.assistant({ id: "4", text: "Yes?" }), ...rich()]);
    const { messages, report } = await summarizer.prepare([...opening, ...later], { state });
    expect(report.summary).toBe("Gist 1.");
    expect(messages.slice(-later.length).map((message) => later.indexOf(message))).toEqual([...later.keys()]);
  });

  test("joins the summary to a request without losing its media, marks or class", async () => {
    const request = dialect.user("What is this?", "image");
    const given = deepFreeze([dialect.user(prose(300)), ...long("0"), request]);
    const { messages } = await createSummarizer({ model: scripted(), mediaTokens: 200 }).prepare(given);
    const [joined] = messages;
    expect(messages).toHaveLength(1);
    expect(joined.constructor).toBe(request.constructor);
    expect((joined.content ?? joined.parts).slice(1)).toEqual(request.content ?? request.parts);
    expect((joined.additional_kwargs ?? joined).x_trace).toEqual({ channel: "web" });
  });

  test("shows the summary model calls, results and placeholders, and never bytes or reasoning", async () => {
    const model = scripted();
    await createSummarizer({ model }).prepare([...rich(), ...long("5"), dialect.user("Well?")]);
    const shown = model.prompts.join("\n");
    for (const part of ["find_order", "second", "found by a", "found by b", "third", "[image", "[file"]) {
      expect(shown).toContain(part);
    }
    expect(shown).not.toContain(BYTES.slice(0, 16));
    expect(shown).not.toContain(thought.text);
  });

  test("keeps a call that awaits approval or its result as it is", async () => {
    const pending = dialect.assistant({ id: "9", calls: [{ ...approval, input: { reason: prose(500) } }] });
    const given = deepFreeze([dialect.user(prose(300)), ...long("0"), dialect.user("Refund it."), ...pending]);
    const { messages, report } = await createSummarizer({ model: scripted() }).prepare(given);
    expect(report.summarized).toBe(true);
    expect(messages.at(-1)).toBe(pending.at(-1));
  });

  test("shortens a huge result in place, and it still answers its call", async () => {
    const given = deepFreeze([
      dialect.user("Find both."),
      ...dialect.assistant({ id: "1", calls }),
      ...dialect.results(calls.map((call) => [call, `START ${prose(3000)} END`])),
    ]);
    const sent = await createSummarizer({ model: scripted() }).prepare(given);
    expect(newlyBroken(format, { messages: given }, sent)).toEqual([]);
    expect(blocksOf(read(format, sent), "result")).toEqual(
      calls.map(({ id }) => ({ type: "result", id, text: expect.stringMatching(/^START .*shortened.* END$/s) })),
    );
  });

  test("comes back from a thread as it went in", async () => {
    const thread = createSummarizer({ model: scripted(), maxTokens: 4000 }).thread("ticket");
    await thread.appendAll(deepFreeze(rich()));
    const { messages } = await thread.prepare();
    const comparable = (list) => list.map((message) => message.toDict?.() ?? message);
    expect(comparable(messages)).toEqual(comparable(rich()));
    expect(textOf(format, { messages: await thread.history() })).toBe(textOf(format, { messages: rich() }));
  });
});

describe.each(["anthropic", "ai-sdk", "langchain", "bedrock"] as const)("Claude's thinking in %s", (format) => {
  const steps: Step[] = [
    { says: 300, thinks: 10, user: 10 },
    { says: 0, thinks: 10, calls: [100] },
    { says: 0, thinks: 10, calls: [10] },
  ];
  const thinking = async (keepThinking) => {
    const settings = { maxTokens: 450, maxSummaryTokens: 60, keepThinking };
    const scenes = await simulate({ format, host: "state", settings, system: 5, filler: "english", steps });
    expect(scenes.map(({ result }) => result.report.summarized)).toEqual([false, false, true, false]);
    return scenes.map(({ result }) => blocksOf(read(format, result), "thinking").length);
  };

  test("is removed where a summary changed its prefix, and kept where it was made after that", async () => {
    expect(await thinking(false)).toEqual([0, 1, 0, 1]);
  });

  test("stays valid when passages are recalled after a whole exchange was summarized", async () => {
    const steps = [
      { says: 0, thinks: 519, calls: [35, 24, 362, 3] },
      { says: 0, thinks: 20, calls: [26, 8, 27, 1] },
    ];
    const settings = { recall: "auto" } as const;
    const scenes = await simulate({ format, host: "thread", settings, system: 0, filler: "chinese", steps });
    expect(scenes[1]?.result.report.warnings).toContainEqual(expect.objectContaining({ code: "exchange_summarized" }));
  });

  test("stays valid after a shortened result, when the history is replaced", async () => {
    const steps = [
      { says: 250, user: 180 },
      { says: 0, thinks: 35, calls: [28, 1175] },
      { says: 0, thinks: 10 },
    ];
    const settings = { outputMessagesKey: "messages" } as const;
    const scenes = await simulate({ format, host: "state", settings, system: 0, filler: "spanish", steps });
    expect(scenes[3]?.result.report.warnings).toContainEqual(expect.objectContaining({ code: "message_shortened" }));
  });

  test("stays in an open tool loop with keepThinking", async () => {
    expect(await thinking(true)).toEqual([0, 1, 1, 2]);
  });
});

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { prose } from "./support/chat.js";
import { DIALECTS } from "./support/dialects.js";
import { scenarios } from "./support/scenarios.js";
import { type Mutant, simulate } from "./support/simulation.js";
import { FORMATS } from "./support/wire.js";

// For a longer search: PROMISE_SEED=7 PROMISE_RUNS=2000 npx vitest run test/promises.test.ts --testTimeout=0
const seed = Number(process.env.PROMISE_SEED ?? 1);
const numRuns = Number(process.env.PROMISE_RUNS ?? 25);
/** Shrinking a failure can take many minutes, so it is asked for with PROMISE_SHRINK=1. */
const endOnFailure = !process.env.PROMISE_SHRINK;

test.each(FORMATS)("every promise holds at every step of generated %s conversations", async (format) => {
  let summaries = 0;
  const property = fc.asyncProperty(scenarios({ format }), async (scenario) => {
    summaries += (await simulate(scenario)).filter(({ result }) => result.report.summarized).length;
  });
  await fc.assert(property, { seed: seed + FORMATS.indexOf(format), numRuns, endOnFailure });
  expect(summaries).toBeGreaterThan(numRuns);
});

test.each(FORMATS)("and under the agent preset, in %s", async (format) => {
  let cleared = 0;
  const withLargeResults = scenarios({ format }, { preset: "agent", maxTokens: 2000 }).map((scenario) => ({
    ...scenario,
    steps: scenario.steps.map((step) => ({ ...step, calls: step.calls?.map((words) => words + 150) })),
  }));
  const property = fc.asyncProperty(withLargeResults, async (scenario) => {
    cleared += (await simulate(scenario)).filter(({ result }) => result.report.clearedMessages).length;
  });
  await fc.assert(property, { seed: seed + FORMATS.indexOf(format), numRuns: Math.ceil(numRuns / 2), endOnFailure });
  expect(cleared).toBeGreaterThan(0);
});

const { user } = DIALECTS.anthropic;
const isResult = (message) => message.content[0]?.type === "tool_result";
const changing =
  (change: (messages: any[], scene: Parameters<Mutant>[1]) => any[]): Mutant =>
  (result, scene) => ({ ...result, messages: change(result.messages, scene) });
const reworded = (pattern: RegExp | string, replacement: string, messages: any[]) =>
  JSON.parse(JSON.stringify(messages).replace(pattern, replacement));

const MUTANTS: [fault: string, caught: RegExp, Mutant][] = [
  ["overshoots the budget", /it fits/, changing((messages) => reworded(/ tag/, ` ${prose(40)} tag`, messages))],
  [
    "drops an exchange unread",
    /nothing leaves unread/,
    changing((messages) => (messages.length > 4 ? messages.toSpliced(1, 2) : messages)),
  ],
  [
    "orphans a result",
    /it is valid: a result follows its call/,
    changing((messages) => messages.filter((_, at) => !messages[at + 1] || !isResult(messages[at + 1]))),
  ],
  [
    "loses the request in a tool loop",
    /the live request stays/,
    (result) =>
      result.report.summarized && isResult(result.messages.at(-1))
        ? { ...result, messages: result.messages.with(0, user(`Summary: ${result.report.summary}`)) }
        : result,
  ],
  [
    "keeps stale thinking",
    /it is valid: .*thinking made under another prefix/,
    changing((messages, { given }) =>
      messages.map((message) => {
        const last = message.role === "assistant" && message.content.at(-1);
        return given.messages.find((original) => original.content.at(-1) === last) ?? message;
      }),
    ),
  ],
  ["uses a bad answer", /a failure loses nothing/, changing((messages) => reworded("begins", "BAD ANSWER", messages))],
  [
    "forgets a value",
    /exact values survive/,
    (result) => ({
      ...result,
      messages: reworded(/((?:Notes:|Said earlier|Also mentioned).*?)ORD-\d+/, "$1", result.messages),
    }),
  ],
  [
    "moves the prefix",
    /the prefix holds still/,
    changing((messages) => reworded("so far", messages.length % 4 === 1 ? "so far" : "to date", messages)),
  ],
];

describe("the checks catch a summarizer that", () => {
  const settings = { maxTokens: 700, maxSummaryTokens: 60 };
  const plain = scenarios({ format: "anthropic", host: "state", filler: "english", settings });

  test.each(MUTANTS)("%s", async (_, caught, mutant) => {
    // One fault may break several promises, so the search goes on until the one in question breaks.
    const property = fc.asyncProperty(plain, async (scenario) => {
      await simulate(scenario, mutant).catch((error) => {
        if (caught.test(error.message)) throw error;
      });
    });
    const { errorInstance } = await fc.check(property, { seed: 1, numRuns: 50, endOnFailure: true });
    expect(String(errorInstance)).toMatch(caught);
  });
});

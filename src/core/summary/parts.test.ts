import { expect, test } from "vitest";
import { createSummarizer } from "../../index.js";

const NEWS = [
  "The user bought blue walking boots, whose left sole split on a forest track, and wants a replacement sent to their home.",
  "The user moved house, cancelled the home delivery, and will collect the parcel from the Leeds store on Friday afternoon.",
  "The user found the Leeds store closed for building work, so the courier will bring everything to their office in Bristol.",
];

/** Scripted. Like the smallest models, it copies any summary that it is shown. */
function copier({ messages }) {
  const prompt = messages.at(-1).content;
  return (
    /earlier part of this conversation:\n(.*)\n\nIn one/s.exec(prompt)?.[1] ??
    NEWS.find((news) => prompt.includes(news))
  );
}

async function play(options, model = copier) {
  const summarizer = createSummarizer({ model, summaryContextWindow: 8192, ...options });
  const chat: object[] = [];
  let last: any;
  for (const content of NEWS) {
    chat.push(
      { role: "assistant", content },
      { role: "user", content: "Fine." },
      { role: "assistant", content: "So?" },
      { role: "user", content: "Yes." },
    );
    last = await summarizer.prepare(chat, { state: last?.state, compact: true });
  }
  const { report: next } = await summarizer.prepare(chat, { state: JSON.parse(JSON.stringify(last.state)) });
  return { ...last.report, next };
}

test("a small model that copies the summary is asked for the new part, which goes first", async () => {
  const { summary, usage, warnings } = await play({ maxSummaryTokens: 200 });
  expect(summary.split("\n")).toEqual([
    `Latest part: ${NEWS[2]}`,
    `Earlier part, maybe since changed: ${NEWS[1]}`,
    `Earlier part, maybe since changed: ${NEWS[0]}`,
  ]);
  expect([usage.calls, warnings]).toEqual([2, []]);
});

test("past the limit the oldest part goes, with a warning, and never one that overrules what is kept", async () => {
  const { summary, warnings, next } = await play({ maxSummaryTokens: 75 });
  expect(summary).toBe(`Latest part: ${NEWS[2]}\nEarlier part, maybe since changed: ${NEWS[1]}`);
  expect(warnings).toMatchObject([{ code: "summary_cut" }]);
  expect([next.usage.calls, next.warnings]).toEqual([0, warnings]);
});

test.each([{ summaryContextWindow: 16_000 }, { maxSummaryTokens: 36 }, { initialSummarizationPrompt: "List it:" }])(
  "nothing is joined with %j",
  async (options) => {
    expect(await play(options)).toMatchObject({ summary: NEWS[0], usage: { calls: 1 } });
  },
);

test("a small model that extends the summary is asked once", async () => {
  const model = ({ messages }) => NEWS.filter((news) => messages.at(-1).content.includes(news)).join(" ");
  expect(await play({}, model)).toMatchObject({ summary: NEWS.join(" "), usage: { calls: 1 } });
});

// npx tsx examples/openai-agents.ts
import { Agent, MemorySession, Runner } from "@openai/agents";
import { createSummarizer } from "summarizer-node";
import { summarizerInputFilter } from "summarizer-node/openai-agents";
import { scriptedModel } from "./stand-ins/openai-agents.js";
import { instructions, questions } from "./stand-ins/script.js";

// A scripted stand-in. For a real one: "gpt-4.1-mini". To replace "extractive", use the AI SDK's openai("gpt-4.1-mini").
const model = scriptedModel;
const summarizer = createSummarizer({ model: "extractive", maxTokens: 400, maxSummaryTokens: 80 });

const callModelInputFilter = summarizerInputFilter(summarizer, {
  onReport: ({ tokensBefore, tokensAfter }) => console.log(`${tokensBefore} tokens, sent as ${tokensAfter}`),
});
const runner = new Runner({ callModelInputFilter, tracingDisabled: true });
const agent = new Agent({ name: "Shop", instructions, model });
const session = new MemorySession();

for (const question of questions) {
  const { finalOutput } = await runner.run(agent, question, { session });
  if (question === questions.at(-1)) console.log(finalOutput);
}

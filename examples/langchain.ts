// npx tsx examples/langchain.ts
import { MemorySaver } from "@langchain/langgraph";
import { createAgent } from "langchain";
import { createSummarizer } from "summarizer-node";
import { summarizerMiddleware } from "summarizer-node/langchain";
import { ScriptedModel } from "./stand-ins/langchain.js";
import { instructions, questions } from "./stand-ins/script.js";

// A scripted stand-in. For a real one: new ChatOpenAI({ model: "gpt-4.1-mini" }), which can replace "extractive" too.
const model = new ScriptedModel({});
const summarizer = createSummarizer({ model: "extractive", maxTokens: 400, maxSummaryTokens: 80 });

const middleware = summarizerMiddleware(summarizer, {
  onReport: ({ tokensBefore, tokensAfter }) => console.log(`${tokensBefore} tokens, sent as ${tokensAfter}`),
});
const agent = createAgent({
  model,
  systemPrompt: instructions,
  middleware: [middleware],
  checkpointer: new MemorySaver(),
});

for (const content of questions) {
  const { messages } = await agent.invoke(
    { messages: [{ role: "user", content }] },
    { configurable: { thread_id: "1" } },
  );
  if (content === questions.at(-1)) console.log(messages.at(-1)?.text);
}

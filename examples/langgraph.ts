// npx tsx examples/langgraph.ts
import { MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { createSummarizer } from "summarizer-node";
import { SummarizerGraphState, summarizerNode } from "summarizer-node/langchain";
import { ScriptedModel } from "./stand-ins/langchain.js";
import { instructions, questions } from "./stand-ins/script.js";

// A scripted stand-in. For a real one: new ChatOpenAI({ model: "gpt-4.1-mini" }), which can replace "extractive" too.
const model = new ScriptedModel({});
const summarizer = createSummarizer({ model: "extractive", maxTokens: 400, maxSummaryTokens: 80 });

const summarize = summarizerNode(summarizer, {
  system: instructions,
  onReport: ({ tokensBefore, tokensAfter }) => console.log(`${tokensBefore} tokens, sent as ${tokensAfter}`),
});
const graph = new StateGraph(SummarizerGraphState)
  .addNode("summarize", summarize)
  .addNode("answer", async (state) => ({ messages: [await model.invoke(state.llmInputMessages)] }))
  .addEdge(START, "summarize")
  .addEdge("summarize", "answer")
  .compile({ checkpointer: new MemorySaver() });

for (const content of questions) {
  const { messages } = await graph.invoke(
    { messages: [{ role: "user", content }] },
    { configurable: { thread_id: "1" } },
  );
  if (content === questions.at(-1)) console.log(messages.at(-1)?.text);
}

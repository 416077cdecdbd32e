// npx tsx examples/ai-sdk.ts
import { generateText, type ModelMessage, wrapLanguageModel } from "ai";
import { createSummarizer } from "summarizer-node";
import { summarizerMiddleware } from "summarizer-node/ai-sdk";
import { scriptedModel } from "./stand-ins/ai-sdk.js";
import { instructions, questions } from "./stand-ins/script.js";

// A scripted stand-in. For a real one: openai("gpt-4.1-mini"), which can replace "extractive" too.
const model = scriptedModel;
const summarizer = createSummarizer({ model: "extractive", maxTokens: 400, maxSummaryTokens: 80 });

const middleware = summarizerMiddleware(summarizer, {
  onReport: ({ tokensBefore, tokensAfter }) => console.log(`${tokensBefore} tokens, sent as ${tokensAfter}`),
});
const wrapped = wrapLanguageModel({ model, middleware });

const messages: ModelMessage[] = [];
for (const content of questions) {
  messages.push({ role: "user", content });
  const { text, response } = await generateText({ model: wrapped, system: instructions, messages });
  messages.push(...response.messages);
  if (content === questions.at(-1)) console.log(text);
}

import { AIMessage, HumanMessage } from "@langchain/core/messages";
import { FakeListChatModel } from "@langchain/core/utils/testing";
import * as six from "ai";
import * as seven from "ai-7";
import { createAgent } from "langchain";
import { expect, it } from "vitest";
import { scriptedProvider } from "../../../test/support/cli-process.js";
import { resolveModel } from "../../cli/common/models.js";
import { createSummarizer } from "../../index.js";
import { sportsShop } from "../../tools/samples/index.js";
import * as aiSdk from "./ai-sdk.js";
import * as langchain from "./langchain.js";

const chat = sportsShop("en").filter(({ role, content }) => content && (role === "user" || role === "assistant"));
const summarizer = () => createSummarizer({ model: () => "Shoes.", maxTokens: 1500 });

it.each([
  [6, six],
  [7, seven],
])("takes days from providerOptions in AI SDK %i, and the provider gets no such field", async (_, sdk) => {
  const provider = await scriptedProvider(() => "Noted.");
  const { model } = await resolveModel(provider.model, { log() {} });
  await sdk.generateText({
    model: sdk.wrapLanguageModel({ model, middleware: aiSdk.summarizerMiddleware(summarizer()) }),
    messages: chat.map(({ createdAt, ...message }) => ({ ...message, providerOptions: { summarizer: { createdAt } } })),
  });
  expect(JSON.stringify(provider.requests)).toContain("Mon 2025-03-03");
  expect(JSON.stringify(provider.requests)).not.toContain("createdAt");
});

it("takes days from additional_kwargs in LangChain, where only the user's messages have them", async () => {
  let record: string | undefined;
  const onReport = (report) => (record = report.record);
  const middleware = [langchain.summarizerMiddleware(summarizer(), { onReport })];
  await createAgent({ model: new FakeListChatModel({ responses: ["Noted."] }), middleware }).invoke({
    messages: chat.map(({ role, content, createdAt }) =>
      role === "user" ? new HumanMessage({ content, additional_kwargs: { createdAt } }) : new AIMessage(content),
    ),
  });
  expect(record).toMatch(/Mon 2025-03-03\n(- .*\n)*- .*SUMMIT-7K2M/);
  expect(record).not.toContain("Day unknown");
});

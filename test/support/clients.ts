// The real clients, each holding the same conversation with nothing set but its address and key.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { Agent, tool as agentTool, OpenAIProvider, Runner, setTracingDisabled } from "@openai/agents";
import { generateText, stepCountIs, streamText, tool } from "ai";
import OpenAI, { AzureOpenAI } from "openai";
import { expect } from "vitest";
import { z } from "zod";
import { ANSWER } from "./strict-provider.js";

export const TURNS = 25;
export const INSTRUCTIONS = "You track orders.";

type Json = ReturnType<typeof JSON.parse>;
type Find = (input: Json) => string;
/** Adds a question to the client's own history, runs the tool loop, and gives the answer. */
type Ask = (question: Json) => Promise<unknown>;

const parameters = { type: "object" as const, properties: { order: { type: "string" } } };
const schema = z.object({ order: z.string() });

function chatCompletions({ chat: { completions } }: OpenAI, stream: boolean, find: Find): Ask {
  const messages: Json = [{ role: "system", content: INSTRUCTIONS }];
  const request: Json = { model: "m", messages, tools: [{ type: "function", function: { name: "find", parameters } }] };
  const next = async (message): Promise<Json> => {
    messages.push(message);
    const reply = await (stream ? completions.stream(request).finalChatCompletion() : completions.create(request));
    messages.push(reply.choices[0]?.message);
    return messages.at(-1);
  };
  return async (question) => {
    const [{ id, function: call }] = (await next(question)).tool_calls;
    return (await next({ role: "tool", tool_call_id: id, content: find(JSON.parse(call.arguments)) })).content;
  };
}

function responses(client: OpenAI, stream: boolean, find: Find): Ask {
  const input: Json = [];
  const tools = [{ type: "function", name: "find", parameters }];
  const request: Json = { model: "m", instructions: INSTRUCTIONS, input, tools };
  const next = async (item): Promise<Json> => {
    input.push(item);
    const reply = await (stream ? client.responses.stream(request).finalResponse() : client.responses.create(request));
    input.push(...reply.output);
    return input.at(-1);
  };
  return async (question) => {
    const { call_id, arguments: text } = await next(question);
    return (await next({ type: "function_call_output", call_id, output: find(JSON.parse(text)) })).content[0].text;
  };
}

function anthropic(client: Anthropic, stream: boolean, find: Find): Ask {
  const messages: Json = [];
  const tools = [{ name: "find", input_schema: parameters }];
  const request = { model: "m", max_tokens: 100, system: INSTRUCTIONS, messages, tools };
  const next = async (message): Promise<Json> => {
    messages.push(message);
    const reply = await (stream ? client.messages.stream(request).finalMessage() : client.messages.create(request));
    messages.push({ role: "assistant", content: reply.content });
    return reply.content[0];
  };
  return async (question) => {
    const { id, input } = await next(question);
    return (await next({ role: "user", content: [{ type: "tool_result", tool_use_id: id, content: find(input) }] }))
      .text;
  };
}

function agents(openAIClient: OpenAI, stream: boolean, execute: Find): Ask {
  setTracingDisabled(true);
  const runner = new Runner({ tracingDisabled: true, modelProvider: new OpenAIProvider({ openAIClient } as Json) });
  const tools = [agentTool({ name: "find", description: "Finds an order.", parameters: schema, execute })];
  const agent = new Agent({ name: "Tracker", model: "m", instructions: INSTRUCTIONS, tools });
  let history: Json = [];
  return async (question) => {
    const result: Json = await runner.run(agent, [...history, question], { stream } as Json);
    await result.completed;
    history = result.history;
    return result.finalOutput;
  };
}

function aiSdk(model, stream: boolean, execute: Find): Ask {
  const messages: Json = [];
  const tools = { find: tool({ inputSchema: schema.loose(), execute }) };
  const request = { model, system: INSTRUCTIONS, messages, tools, stopWhen: stepCountIs(2), maxRetries: 0 };
  return async (question) => {
    messages.push(question);
    const result: Json = await (stream ? streamText({ ...request, onError() {} }) : generateText(request));
    for await (const part of result.fullStream ?? []) if (part.type === "error") throw part.error.error ?? part.error;
    messages.push(...(await result.response).messages);
    return result.text;
  };
}

function conversation<Client>(
  connect: (url: string, apiKey: string) => Client,
  open: (client: Client, stream: boolean, find: Find) => Ask,
) {
  return async (
    url: string,
    { apiKey, stream, turns = TURNS, route }: { apiKey: string; stream: boolean; turns?: number; route?: string },
  ) => {
    const found: string[] = [];
    const ask = open(connect(url, apiKey), stream, ({ order }) => {
      found.push(order);
      return JSON.stringify({ order, status: "in transit", carrier: "a van from the north depot", route });
    });
    const orders = Array.from({ length: turns }, (_, turn) => `ORD-${7000 + turn}`);
    for (const order of orders) {
      expect(await ask({ role: "user", content: `Where is order ${order}?` })).toBe(ANSWER.join(""));
    }
    expect(found).toEqual(orders);
  };
}

const openai = (url, apiKey) => new OpenAI({ baseURL: `${url}/v1`, apiKey, maxRetries: 0 });
const azure = (endpoint, apiKey) =>
  new AzureOpenAI({ endpoint, apiKey, apiVersion: "2025-04-01-preview", maxRetries: 0 });
const claude = (baseURL, apiKey) => new Anthropic({ baseURL, apiKey, authToken: null, maxRetries: 0 });
const aiOpenai = (url, apiKey) => createOpenAI({ baseURL: `${url}/v1`, apiKey })("gpt-5");
const aiClaude = (url, apiKey) => createAnthropic({ baseURL: `${url}/v1`, apiKey })("claude-sonnet-4-5");

export const CLIENTS = {
  "OpenAI's client, with Chat Completions": conversation(openai, chatCompletions),
  "OpenAI's client, with Responses": conversation(openai, responses),
  "Azure's client, with Chat Completions": conversation(azure, chatCompletions),
  "Azure's client, with Responses": conversation(azure, responses),
  "Anthropic's client": conversation(claude, anthropic),
  "the OpenAI Agents SDK": conversation(openai, agents),
  "the AI SDK, with OpenAI": conversation(aiOpenai, aiSdk),
  "the AI SDK, with Anthropic": conversation(aiClaude, aiSdk),
};

import type { INodeProperties, INodeTypeDescription } from "n8n-workflow";
import { DEFAULTS } from "../../src/core/defaults.js";

export const PROMPTS: INodeProperties[] = [
  {
    displayName: "Initial Summarization Prompt",
    name: "initialSummarizationPrompt",
    type: "string",
    typeOptions: { rows: 2 },
    default: DEFAULTS.initialSummarizationPrompt,
    description: "The instruction for the first summary. It follows the transcript.",
  },
  {
    displayName: "Existing Summarization Prompt",
    name: "existingSummarizationPrompt",
    type: "string",
    typeOptions: { rows: 6 },
    default: DEFAULTS.existingSummarizationPrompt,
    description: "The instruction to extend a summary. It must contain {existing_summary}.",
  },
  {
    displayName: "Default Final Prompt",
    name: "finalPrompt",
    type: "string",
    typeOptions: { rows: 2 },
    default: DEFAULTS.finalPrompt,
    description: "Presents the summary to the agent, before the recent messages. It must contain {summary}.",
  },
];

const count = { type: "number", typeOptions: { minValue: 1, numberPrecision: 0 } } as const;

export const OPTIONS: INodeProperties[] = [
  {
    displayName: "Preset",
    name: "preset",
    type: "options",
    default: "agent",
    options: [{ name: "Agent", value: "agent", description: "For long tool-using runs" }],
    description:
      "Old tool results are cleared before anything is summarized, the summary has sections, " +
      "and Max Tokens is 30000 unless you set it",
  },
  {
    displayName: "Keep Tools",
    name: "keepTools",
    type: "string",
    default: "",
    placeholder: "e.g. write_plan, get_customer",
    description:
      "Tools whose newest call and result are never cleared or summarized. Separate their names with commas.",
  },
  {
    displayName: "Remember Users",
    name: "rememberUsers",
    type: "boolean",
    default: true,
    description: "Whether a user's new session opens with the notes of their earlier ones. It needs a User ID.",
  },
  {
    displayName: "Erase User on Delete",
    name: "eraseUser",
    type: "boolean",
    default: false,
    description:
      "Whether any deletion or override by a Chat Memory Manager erases every session of the User ID in this workflow. " +
      "Turn it on only in a Summarizer node that serves nothing else.",
  },
  {
    displayName: "Output Messages Key",
    name: "outputMessagesKey",
    type: "options",
    default: DEFAULTS.outputMessagesKey,
    options: [
      {
        name: "llm_input_messages",
        value: "llm_input_messages",
        description: "Only the model's input is shortened. Stored history stays whole.",
      },
      {
        name: "messages",
        value: "messages",
        description: "Stored history is replaced by the summary and the recent messages",
      },
    ],
  },
  {
    displayName: "Max Tokens",
    name: "maxTokens",
    ...count,
    default: DEFAULTS.maxTokens,
    description:
      "The most history that the agent receives: the summary, the notes, quotes and tool rows kept with it, and the recent messages. " +
      "The agent's system message, its tools and the turn in progress come on top.",
  },
  {
    displayName: "Max Summary Tokens",
    name: "maxSummaryTokens",
    ...count,
    default: DEFAULTS.maxSummaryTokens,
    description: "The most that the summary may take",
  },
  {
    displayName: "Summary Timeout",
    name: "summaryTimeout",
    ...count,
    default: DEFAULTS.summaryTimeout,
    description: "How long one call to the summary model may take, in milliseconds",
  },
];

const CONVERSATION: INodeProperties[] = [
  {
    displayName: "Session ID",
    name: "sessionIdType",
    type: "options",
    default: "fromInput",
    options: [
      {
        name: "Connected Chat Trigger Node",
        value: "fromInput",
        description: "Takes sessionId from the input, or else from the workflow's Chat Trigger",
      },
      { name: "Define below", value: "customKey", description: "Takes a key of your own, such as a phone number" },
    ],
  },
  {
    displayName: "Key",
    name: "sessionKey",
    type: "string",
    default: "",
    displayOptions: { show: { sessionIdType: ["customKey"] } },
    description: "Names the conversation. Summarizer nodes of this workflow that are given the same key share it.",
  },
  {
    displayName: "User ID",
    name: "userId",
    type: "string",
    default: "",
    description:
      "The customer whose session this is, to remember or erase them. Take it from a source that they cannot choose. " +
      "Leave it empty for a guest.",
  },
  {
    displayName: "Storage",
    name: "storage",
    type: "options",
    noDataExpression: true,
    default: "builtIn",
    options: [
      { name: "Built-in", value: "builtIn", description: "A file in n8n's user folder. It needs no set-up." },
      { name: "Postgres", value: "postgres", description: "For queue mode, or n8n on several machines" },
    ],
  },
];

export const description: INodeTypeDescription = {
  displayName: "Summarizer node",
  name: "summarizer",
  icon: "file:summarizer.svg",
  group: ["transform"],
  version: 1,
  description:
    "Memory that summarizes old messages to stay within a token budget, and keeps dated notes and tool results as rows",
  defaults: { name: "Summarizer node" },
  codex: {
    categories: ["AI"],
    subcategories: { AI: ["Memory"], Memory: ["Other memories"] },
    alias: ["summary", "memory", "resumen", "memoria"],
  },
  credentials: [{ name: "postgres", required: true, displayOptions: { show: { storage: ["postgres"] } } }],
  inputs: [{ displayName: "Model", type: "ai_languageModel", required: true, maxConnections: 1 }],
  outputs: ["ai_memory"],
  outputNames: ["Memory"],
  properties: [
    ...CONVERSATION,
    ...PROMPTS,
    {
      displayName: "Options",
      name: "options",
      type: "collection",
      placeholder: "Add Option",
      default: {},
      options: OPTIONS,
    },
  ],
};

/** The core's errors and warnings name options as code does. This names them as the form does. */
export function withLabels(message: string): string {
  return [...PROMPTS, ...OPTIONS].reduce((text, { name, displayName }) => text.replaceAll(name, displayName), message);
}

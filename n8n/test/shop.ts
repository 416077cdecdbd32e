import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { N8n } from "./host.js";

export interface Variant {
  /** The id of an OpenAI credential. */
  openAi: string;
  /** The id of a Postgres credential. */
  postgres?: string;
  agentVersion?: number;
  streaming?: boolean;
  options?: object;
  /** An expression for User ID. With it, `deleteAll` gets a Summarizer node of its own, which erases the user. */
  userId?: string;
  /** Puts a node before the agent that passes on the text, and not the session ID. */
  dropSessionId?: boolean;
}

/** Each is a Chat Memory Manager behind a webhook of its own, wired to the same Summarizer node as the agent. */
const MANAGERS = {
  load: { mode: "load", simplifyOutput: true, options: {} },
  insert: { mode: "insert", messages: { messageValues: [{ type: "user", message: "Soy socio del club." }] } },
  deleteTwo: { mode: "delete", deleteMode: "lastN", lastMessagesCount: 2 },
  deleteAll: { mode: "delete", deleteMode: "all" },
};

export const shippedWorkflow = () =>
  JSON.parse(readFileSync(new URL("../workflows/sports-shop.json", import.meta.url), "utf8"));

/** Imports the shipped workflow, makes the choices that a user would make in the editor, and publishes it. */
export async function publishShop(n8n: N8n, variant: Variant) {
  const { id: _id, ...workflow } = shippedWorkflow();
  const [chat, agent, agentModel, memory, summaryModel] = workflow.nodes;
  const hook = crypto.randomUUID();
  const options = { loadPreviousSession: "memory", ...(variant.streaming && { responseMode: "streaming" }) };
  Object.assign(chat, { webhookId: hook, parameters: { public: true, options } });
  agent.typeVersion = variant.agentVersion ?? agent.typeVersion;
  for (const model of [agentModel, summaryModel]) model.credentials = { openAiApi: { id: variant.openAi, name: "" } };
  Object.assign(memory.parameters.options, variant.options);
  memory.parameters.userId = variant.userId;
  if (variant.postgres) {
    memory.parameters.storage = "postgres";
    memory.credentials = { postgres: { id: variant.postgres, name: "" } };
  }

  const link = (node: string, type: string) => ({ node, type, index: 0 });
  const add = (name: string, type: string, typeVersion: number, parameters: object, next?: string) => {
    workflow.nodes.push({ id: crypto.randomUUID(), name, type, typeVersion, position: [0, 0], parameters });
    if (next) workflow.connections[name] = { main: [[link(next, "main")]] };
  };
  if (variant.dropSessionId) {
    const textOnly = { mode: "raw", jsonOutput: "={{ ({ chatInput: $json.chatInput }) }}" };
    add("text only", "n8n-nodes-base.set", 3.4, textOnly, agent.name);
    workflow.connections[chat.name].main = [[link("text only", "main")]];
  }
  const users = workflow.connections[memory.name].ai_memory[0];
  users.push(link(chat.name, "ai_memory"));
  for (const [name, parameters] of Object.entries(MANAGERS)) {
    const webhook = { httpMethod: "POST", path: `${hook}-${name}`, responseMode: "lastNode" };
    add(`${name} hook`, "n8n-nodes-base.webhook", 2, webhook, `${name} body`);
    add(`${name} body`, "n8n-nodes-base.set", 3.4, { mode: "raw", jsonOutput: "={{ $json.body }}" }, name);
    add(name, "@n8n/n8n-nodes-langchain.memoryManager", 1.1, parameters);
    users.push(link(name, "ai_memory"));
  }
  if (variant.userId) {
    const parameters = { ...memory.parameters, options: { eraseUser: true } };
    workflow.nodes.push({ ...memory, id: crypto.randomUUID(), name: "eraser", parameters });
    workflow.connections[summaryModel.name].ai_languageModel[0].push(link("eraser", "ai_languageModel"));
    workflow.connections.eraser = { ai_memory: [users.splice(-1)] };
  }

  const { id, versionId } = await n8n.rest("workflows", workflow);
  await n8n.rest(`workflows/${id}/activate`, { versionId });

  async function post(path: string, body: object): Promise<string> {
    const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    const send = () => fetch(`${n8n.url}/webhook/${path}`, request);
    let response = await send();
    // n8n registers webhooks a moment after it has published a workflow, or started.
    for (let tries = 0; response.status === 404 && tries < 120; tries++) response = await setTimeout(250).then(send);
    const text = await response.text();
    if (!response.ok) throw new Error(`${response.status} ${text.slice(0, 300)}\n${n8n.output().slice(-500)}`);
    return text;
  }

  return {
    id,
    /** Resolves to all that the customer is shown. */
    async say(sessionId: string, chatInput: string): Promise<string> {
      const lines = (await post(`${hook}/chat`, { action: "sendMessage", sessionId, chatInput })).trim().split("\n");
      return lines.map((line) => JSON.parse(line)[variant.streaming ? "content" : "output"] ?? "").join("");
    },
    previousSession: async (sessionId: string) =>
      JSON.parse(await post(`${hook}/chat`, { action: "loadPreviousSession", sessionId })).data,
    manage: async (name: keyof typeof MANAGERS, sessionId: string) =>
      JSON.parse(await post(`${hook}-${name}`, { sessionId })),
  };
}

import type { ISupplyDataFunctions } from "n8n-workflow";
import { SummarizerError } from "../../src/core/base/errors.js";
import { LONGEST_USER, type Whose } from "../../src/core/engine/users/ticket.js";

/** What is left of a thread id's 512 characters beside the ids of the workflow and the node. */
const LONGEST_KEY = 400;

/** As with n8n's own memories, a chat's session belongs to one node, and nodes share a key that is defined by hand. */
export function conversationId(context: ISupplyDataFunctions, itemIndex: number): string {
  const workflow = context.getWorkflow().id;
  if (!workflow) throw refusal("Conversations are stored under their workflow's id, and this one has none. Save it.");
  const custom = context.getNodeParameter("sessionIdType", itemIndex) === "customKey";
  const key = custom ? context.getNodeParameter("sessionKey", itemIndex, "") : sessionId(context, itemIndex);
  if (isEmpty(key)) {
    throw refusal(
      custom
        ? "Key is empty. Give it a value that names the conversation, such as the customer's phone number."
        : 'The input has no sessionId. Connect a Chat Trigger, or set Session ID to "Define below" and give a Key.',
    );
  }
  if (typeof key === "object" || String(key).length > LONGEST_KEY) {
    throw refusal(`A session ID must be a number, or a text of up to ${LONGEST_KEY} characters.`);
  }
  const node = context.getNode();
  return ["n8n", workflow, custom ? "key" : encodeURIComponent(node.id ?? node.name), key].join("/");
}

/** Workflows share no user, as they share no conversation. */
export function whoseOf(context: ISupplyDataFunctions, itemIndex: number): Whose {
  const user = context.getNodeParameter("userId", itemIndex, "");
  if (isEmpty(user)) return {};
  if (!["string", "number"].includes(typeof user) || String(user).length > LONGEST_USER) {
    throw refusal(`A User ID must be a number, or a text of up to ${LONGEST_USER} characters.`);
  }
  return { user: String(user), scope: `n8n/${context.getWorkflow().id}` };
}

function sessionId(context: ISupplyDataFunctions, itemIndex: number): unknown {
  const given = context.evaluateExpression("{{ $json.sessionId }}", itemIndex);
  const trigger = isEmpty(given) && context.getChatTrigger();
  if (!trigger) return given;
  const node = `$(${JSON.stringify(trigger.name)})`;
  return context.evaluateExpression(`{{ ${node}.isExecuted ? ${node}.first().json.sessionId : "" }}`, itemIndex);
}

function isEmpty(value: unknown): boolean {
  return (value ?? "") === "";
}

function refusal(message: string): SummarizerError {
  return new SummarizerError("invalid_input", message);
}

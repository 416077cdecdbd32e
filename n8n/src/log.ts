import { type ISupplyDataFunctions, NodeOperationError } from "n8n-workflow";
import { messageOf } from "../../src/core/base/errors.js";
import { withLabels } from "./description.js";

/** An error that n8n shows on this node, and not on the agent. */
export function nodeError(context: ISupplyDataFunctions, error: unknown): NodeOperationError {
  const message = withLabels(messageOf(error));
  const shown = new NodeOperationError(context.getNode(), message, { functionality: "configuration-node" });
  // The constructor replaces any text that holds a code such as ECONNREFUSED, and with it the name of what failed.
  return Object.assign(shown, { message });
}

/** Shows one call in the execution's log. The editor draws a `chatHistory` in the output as a chat. */
export async function logged<Output extends object>(
  context: ISupplyDataFunctions,
  input: { action: string; messages?: object[] },
  work: () => Promise<Output>,
): Promise<Output> {
  const items = (data: object) => [[{ json: JSON.parse(JSON.stringify(data)) as object }]];
  const { index } = context.addInputData("ai_memory", items(input));
  try {
    const output = await work();
    context.addOutputData("ai_memory", index, items({ action: input.action, ...output }));
    return output;
  } catch (cause) {
    const error = nodeError(context, cause);
    context.addOutputData("ai_memory", index, error);
    throw error;
  }
}

export function warn(context: ISupplyDataFunctions, { code, message }: { code: string; message: string }): void {
  // The editor reads a hint as HTML, and a warning may quote a user or a provider.
  const text = withLabels(message).replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);
  context.addExecutionHints({ message: text, type: "warning", location: "outputPane" });
  // The server's log gets no text of the conversation.
  context.logger.warn(`Summarizer node: warning ${code}. See the execution's log.`, {
    workflowId: context.getWorkflow().id,
  });
}

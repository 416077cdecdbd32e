import { type Fields, fieldsOf, stringOf } from "../../base/fields.js";
import { blocksOf, objectsIn, optionsOf } from "./blocks.js";

/** A compaction that failed has no content, and the provider ignores it. */
export function isCompaction(block: Fields): boolean {
  if (block.type === "compaction") return block.content !== null && Boolean(block.content ?? block.encrypted_content);
  return block.kind === "openai.compaction" || optionsOf(block).some((options) => options.type === "compaction");
}

/** OpenAI's own client, Codex, estimates with these: the bytes that encryption adds, and the bytes of a token. */
const ENVELOPE_BYTES = 650;
const TOKEN_BYTES = 4;

/** The size of a compaction that only the provider can read. Beside a readable one, the encrypted part is metadata. */
export function encryptedTokens(block: Fields): number {
  const compaction = blocksOf(block).find(isCompaction);
  if (!compaction || compaction.content) return 0;
  const texts = [compaction.encrypted_content, ...optionsOf(compaction).map((options) => options.encryptedContent)];
  const bytes = (stringOf(texts.find(Boolean)).length * 3) / 4;
  return Math.ceil(Math.max(0, bytes - ENVELOPE_BYTES) / TOKEN_BYTES);
}

/** The AI SDK hands on the result of a provider's tool search as JSON. */
function isToolSearchResult(part: Fields): boolean {
  const { value } = fieldsOf(part.output);
  if (objectsIn(value).some((found) => found.type === "tool_reference")) return true;
  const tools = objectsIn(fieldsOf(value).tools);
  if (part.toolName === "tool_search") return tools.length > 0;
  // OpenAI's search, under a name that the user gave it.
  return (
    Boolean(fieldsOf(part.providerOptions).openai) &&
    tools.some(({ type }) => type === "function" || type === "namespace")
  );
}

/** Whether the block itself adds, removes or loads tools. A search that found none does not. */
export function changesTools(block: Fields): boolean {
  switch (block.type) {
    case "tool_addition":
    case "tool_removal":
    case "tool_reference":
      return true;
    case "additional_tools":
    case "tool_search_output":
    case "mcp_list_tools":
    case "mcp_tool_listing":
      return objectsIn(block.tools).length > 0;
    case "tool_search_tool_search_result":
      return objectsIn(block.tool_references).length > 0;
    case "tool-result":
      return isToolSearchResult(block);
    default:
      if (block.role === "system" && objectsIn(block.tools).length > 0) return true;
      return optionsOf(block).some(({ type, toolChanges }) => type === "tool-reference" || objectsIn(toolChanges)[0]);
  }
}

/** Whether a result holds tools, which new text in its place would unload. */
export function loadsTools(result: Fields): boolean {
  return blocksOf(result).some(changesTools);
}

export function expires(message: Fields): boolean {
  const holders = [message, fieldsOf(message.additional_kwargs), ...optionsOf(message)];
  return holders.some((holder) => (holder.clear_at ?? holder.clearAt) === "next_user_message");
}

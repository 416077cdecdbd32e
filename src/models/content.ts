/** The text of an answer, which may be a list of blocks. Reasoning and all other blocks are left out. */
export function textOfContent(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content.map((block) => (block?.type === "text" && !block.thought ? String(block.text) : "")).join("");
}

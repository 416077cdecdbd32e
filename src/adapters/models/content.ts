/** The text of an answer, which may be a list of blocks. Reasoning and all other blocks are left out. */
export function textOfContent(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content.map((block) => (block?.type === "text" && !block.thought ? String(block.text) : "")).join("");
}

/** Whether an answer holds a refusal block, beside its text or in place of it. */
export function holdsRefusal(content: unknown): boolean {
  return Array.isArray(content) && content.some((block) => block?.type === "refusal");
}

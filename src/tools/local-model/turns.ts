import type { LanguageModelV3Message, LanguageModelV3Prompt } from "@ai-sdk/provider";

interface PromptTurn {
  role: "system" | "user" | "assistant";
  text: string;
}

type Part = Exclude<LanguageModelV3Message["content"], string>[number];

function render(part: Part): string {
  switch (part.type) {
    case "text":
      return part.text;
    case "file":
      return `[file: ${part.mediaType}]`;
    case "tool-call":
      return `[called ${part.toolName} with ${JSON.stringify(part.input)}]`;
    case "tool-result": {
      const { output } = part;
      if (output.type === "execution-denied") return `[${part.toolName} was not allowed to run]`;
      const value =
        output.type === "content"
          ? output.value.map((item) => (item.type === "text" ? item.text : "[file]")).join("\n")
          : output.value;
      const verb = output.type.startsWith("error") ? "failed with" : "returned";
      return `[${part.toolName} ${verb} ${typeof value === "string" ? value : JSON.stringify(value)}]`;
    }
    default:
      return "";
  }
}

/** Flattens a prompt into alternating turns of plain text, which any chat template accepts. */
export function toTurns(prompt: LanguageModelV3Prompt): PromptTurn[] {
  const turns: PromptTurn[] = [];
  for (const message of prompt) {
    const role = message.role === "tool" ? "user" : message.role;
    const text = message.role === "system" ? message.content : message.content.map(render).filter(Boolean).join("\n");
    const last = turns.at(-1);
    if (last?.role === role) last.text += `\n\n${text}`;
    else turns.push({ role, text });
  }
  return turns;
}

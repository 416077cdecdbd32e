// Newer Claude models bind each thinking block to the system prompt and messages before it:
// https://platform.claude.com/docs/build-with-claude/preserved-thinking
// Earlier thinking is not part of that prefix. It may be removed from the front, but not from between two kept blocks.
import { createHash } from "node:crypto";
import { blocksOf, type FormatName, type Request, read, type Wire } from "./wire.js";

const digest = (value) => createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 12);
const prefixOf = (wires: Wire[]) =>
  digest(wires.map(({ role, blocks }) => [role, blocks.filter((block) => block.type !== "thinking")]));

/** The signature of the thinking with which Claude answers this request. */
export function sign(format: FormatName, request: Request): string {
  const wires = read(format, request);
  return `${prefixOf(wires)}.${digest(blocksOf(wires, "thinking").at(-1)?.signature ?? "")}`;
}

/** Why Claude would answer this request with a 400, if it would. */
export function rejection(format: FormatName, request: Request): string | undefined {
  const wires = read(format, request);
  let previous: string | undefined;
  for (const [at, wire] of wires.entries()) {
    for (const { signature } of blocksOf([wire], "thinking")) {
      const [prefix, link] = signature.split(".");
      if (prefix !== prefixOf(wires.slice(0, at))) return `message ${at} has thinking made under another prefix`;
      if (previous && link !== digest(previous)) return `thinking before message ${at} was removed or put back`;
      previous = signature;
    }
  }
  return undefined;
}

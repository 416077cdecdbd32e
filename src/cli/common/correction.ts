import { type Command, Option } from "commander";
import type { Correction } from "../../core/engine/correct.js";
import { addGroup } from "./flags.js";

export const CORRECTION_FLAGS = "--summary, --remove, --pin or --unpin";

export function addCorrectionFlags(command: Command): Command {
  const add = (text: string, earlier: string[] = []): string[] => [...earlier, text];
  // A line that is copied from the printed record comes with its bullet or its indent.
  const addLine = (text: string, earlier?: string[]): string[] => add(text.trim().replace(/^- /, ""), earlier);
  return addGroup(command, "Correcting the record:", [
    new Option("--summary <text>", "take the summary's place"),
    new Option("--remove <line>", "take a note, quote, row or value out for good; repeatable").argParser(addLine),
    new Option("--pin <text>", "send this on every turn; repeatable").argParser(add),
    new Option("--unpin <text>", "stop sending a pin; repeatable").argParser(addLine),
  ]);
}

/** The correction among a command's flags, if there is one. */
export function correctionOf({ summary, remove, pin, unpin }: Correction): Correction | undefined {
  return (summary ?? remove ?? pin ?? unpin) === undefined ? undefined : { summary, remove, pin, unpin };
}

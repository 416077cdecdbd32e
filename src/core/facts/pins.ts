import { SummarizerError } from "../base/errors.js";
import type { CountTokens } from "../messages/counter.js";
import { defuse } from "../state/forgery.js";
import { HEADINGS } from "../state/record.js";

const MOST_PINS = 100;
const LONGEST_PIN = 2000;

export function tokensOfPins(pins: string[], count: CountTokens): number {
  return pins.reduce((sum, pin) => sum + count(HEADINGS.pins + defuse(pin)) + 1, 0);
}

/** Every pin is sent on every turn, so one that does not fit in `room` tokens is refused. */
export function addPins(
  pins: string[],
  added: unknown[],
  { hasFacts, room, count }: { hasFacts: boolean; room: number; count: CountTokens },
): string[] {
  const refuse = (message: string): never => {
    throw new SummarizerError("invalid_setting", message, { setting: "pin" });
  };
  if (!hasFacts) refuse("Pins are listed with the facts, and facts is false. Turn facts on, or pin nothing.");
  const all = [...new Set([...pins, ...added])].map((pin) =>
    typeof pin === "string" && pin.trim() && pin.length <= LONGEST_PIN
      ? pin
      : refuse(`A pin must be a text of 1 to ${LONGEST_PIN} characters.`),
  );
  if (all.length > MOST_PINS) refuse(`A conversation can have ${MOST_PINS} pins. Join some into one.`);
  const tokens = tokensOfPins(all, count);
  if (tokens <= room) return all;
  return refuse(
    `The pins would take ${tokens} tokens, and there is room for ${room}. Shorten or unpin one, or raise maxTokens.`,
  );
}

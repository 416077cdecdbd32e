import { timeOf } from "../../core/base/time.js";
import type { Conversation } from "./common/conversation.js";
import { type Entry, type Reading, tally } from "./common/reading.js";
import { readWrittenTime } from "./common/written-time.js";

/** Clocks may differ by this many milliseconds. */
const SKEW = 60_000;

/** Turns round the conversations whose times mostly run backwards. Other steps back in time get a notice. */
export function putInOrder(conversations: Conversation[], reading: Reading): void {
  const timed = reading.entries.filter(({ times, isPlaced }) => times?.some(Boolean) && !isPlaced);
  const entries = new Map<object, Entry>(timed.map((entry) => [entry.message, entry]));
  function stepsOf({ messages }: Conversation): [step: number, to: Entry][] {
    const own = messages.flatMap((message) => entries.get(message) ?? []);
    return own.slice(1).map((entry, index) => [stepBetween(own[index] ?? entry, entry) || 0, entry]);
  }
  const trends = conversations.map((one) => stepsOf(one).reduce((sum, [step]) => sum + Math.sign(step), 0));
  const fileTrend = trends.reduce((sum, trend) => sum + trend, 0);
  for (const [index, conversation] of conversations.entries()) {
    // A conversation within one minute shows no order of its own.
    if ((trends[index] || fileTrend) < 0) {
      conversation.messages.reverse();
      tally(reading, "newestFirst");
    }
    for (const [step, { place }] of stepsOf(conversation)) if (step < -SKEW) tally(reading, "outOfOrder", place);
  }
}

/** In milliseconds. Where dates are missing, in doubt or the same, only the hours of one written day compare. */
function stepBetween(from: Entry, to: Entry): number {
  const [start, end] = [from, to].map(({ message }) => timeOf(message));
  if (start && end && !start.startsWith(end) && !end.startsWith(start)) return Date.parse(end) - Date.parse(start);
  const [one, other] = [from, to].map(({ times = [] }) => readWrittenTime(times.join(" ")));
  if (one?.days?.dmy !== other?.days?.dmy || one?.days?.mdy !== other?.days?.mdy) return 0;
  return Date.parse(`2000-01-01T${other?.clock}`) - Date.parse(`2000-01-01T${one?.clock}`);
}

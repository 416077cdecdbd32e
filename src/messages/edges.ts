// How a long text began and ended. Most formats have no mark for a failure: a tool says so in its first line or its last.

/** In characters. */
const LONGEST_EDGE = 60;
const LONGEST_LAST_STATEMENT = 1000;
/** A word, or a number with its groups, as in "1 250 000" and "10:30". */
const WORD = /(?:[\p{L}\p{M}\p{N}\p{Surrogate}_.,@/+=-]|(?<=\p{N})[^\S\n](?=\p{N})|(?<=\p{N})['’:](?=\p{N}))+/gu;
/** Where a line, a sentence or a field of JSON starts. */
const STATEMENT = /(?<=\n|[.!?]\s|[。！？])(?=.)|(?<=[,{] ?)(?="[^"]*":)/g;

export function edgesOf(text: string): string {
  const whole = text.trim();
  return `"${startOf(whole)} … ${endOf(whole)}"`.replace(/\p{Surrogate}/gu, "").replace(/\s+/g, " ");
}

/** The start of the first line. No word or number is shown in part. */
function startOf(text: string): string {
  const [line = ""] = text.slice(0, LONGEST_EDGE + 2).split("\n");
  const words = [...line.matchAll(WORD)];
  const split = words.find(({ 0: word, index }) => index + word.length > LONGEST_EDGE);
  return line.slice(0, Math.min(split?.index ?? LONGEST_EDGE, LONGEST_EDGE));
}

/** It opens where a statement does: the end of "was not approved" alone would say the opposite. */
function endOf(text: string): string {
  const tail = text.slice(-LONGEST_LAST_STATEMENT);
  const lastLine = tail.lastIndexOf("\n") + 1;
  const starts = Array.from(tail.matchAll(STATEMENT), ({ index }) => index).filter((index) => index >= lastLine);
  const fitting = starts.find((index) => tail.length - index <= LONGEST_EDGE);
  if (fitting !== undefined) return tail.slice(fitting);
  const last = starts.at(-1);
  return last === undefined ? "" : `${startOf(tail.slice(last))} …`;
}

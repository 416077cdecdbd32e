// It loads no tokenizer, which would count toward the memory of a process that is being measured.
const SUMMARY = ["weather", "garden", "river", "valley", "meadow"]
  .map((it) => `The ${it} was calm for most of that long while.`)
  .join(" ");
const SPOKEN = /^(?:User|Assistant): (.{20,})$/gm;
const NOTE_WORDS = 15;

/** A scripted model that answers in the form: it copies the start of some lines, those with a figure first, and drops the oldest. */
export function writeNotes({ messages }: { messages: { content: string }[] }): string {
  const [rules = "", request = ""] = messages.map(({ content }) => content);
  const most = Number(/Add at most (\d+) lines/.exec(rules)?.[1] ?? 0);
  const said = Array.from(request.matchAll(SPOKEN), ([, text = ""]) => text);
  const chosen = [...said.filter((text) => /\d/.test(text)), ...said.filter((text) => !/\d/.test(text))].slice(0, most);
  const notes = chosen.map((text) => `- ${text.slice(0, 120).split(" ").slice(0, -1).slice(0, NOTE_WORDS).join(" ")}`);
  const drop = /make room/.test(rules) ? `1-${notes.length}` : "";
  return `<summary>${SUMMARY}</summary>\n<notes>\n${notes.join("\n")}\n</notes>\n<drop>${drop}</drop>`;
}

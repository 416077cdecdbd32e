// A scripted summary model that keeps track of what each of its summaries was written from.

const LETTERS = "bcdfghjklm";
/** Letters only, so that it is never taken for an exact value. */
const spell = (number: number) => [...String(number)].map((digit) => LETTERS[Number(digit)]).join("");
/** A word that marks one piece of a conversation. */
export const tag = (number: number) => `tag${spell(number)}x`;
export const tagsIn = (text: string): string[] => text.match(/tag[b-m]+x/g) ?? [];
const namesIn = (text: string): string[] => text.match(/Gist[b-m]+x/g) ?? [];

const prose = (sentences: number) =>
  Array.from({ length: sentences }, (_, at) => `They went over point ${spell(at)} together.`).join(" ");
const refuse = (message: string) => Object.assign(new Error(message), { status: 400 });

const BEHAVIOURS = {
  good: (name) => `${name} begins. ${prose(3)}`,
  verbose: (name) => `${name} begins. ${prose(160)}`,
  loops: (name) => `${name} begins. ${"And so it went on. ".repeat(200)}`,
  thinks: (name) => `<think>BAD ANSWER</think>${name} begins.`,
  narrow: (name, prompt) => {
    if (prompt.length > 2500) throw refuse("prompt is too long");
    return `${name} begins.`;
  },
  throws: () => {
    throw refuse("the key was revoked");
  },
  empty: () => "",
  refuses: () => "I'm sorry, but I can't help with that. BAD ANSWER",
  "calls a tool": () => '<tool_call>{"name":"BAD ANSWER"}</tool_call>',
};
export type Behaviour = keyof typeof BEHAVIOURS;
export const WORKING: Behaviour[] = ["good", "verbose", "loops", "thinks"];
export const FAILING: Behaviour[] = ["narrow", "throws", "empty", "refuses", "calls a tool"];

export function tracingModel(writesNotes = false) {
  const sources = new Map<string, Set<string>>();
  const tracer = {
    behaviour: "good" as Behaviour,
    /** The tags that the model had been shown, directly or through earlier summaries, when it wrote this. */
    behind: (text: string) => new Set(namesIn(text).flatMap((name) => [...(sources.get(name) ?? [])])),
    /** The tags that it has been shown in any call. */
    shown: () => new Set([...sources.values()].flatMap((tags) => [...tags])),
    model({ messages }) {
      // Held quotes show tags too, but that is not reading their messages.
      const prompt = messages.at(-1).content.replace(/^<notes>.*?<\/notes>/s, "");
      const name = `Gist${spell(sources.size)}x`;
      sources.set(name, new Set([...tagsIn(prompt), ...tracer.behind(prompt)]));
      const answer = BEHAVIOURS[tracer.behaviour](name, prompt);
      if (!writesNotes || !answer.includes(`${name} begins`) || !messages[0].content.includes("<summary>"))
        return answer;
      // It notes every other value, and at times invents one or drops a note.
      const values = [
        ...(prompt.match(/ORD-\d*[02468]\b/g) ?? []),
        ...(sources.size % 5 === 0 ? ["BAD ANSWER XQ-9917"] : []),
      ];
      const notes = [`- Point ${spell(sources.size)} came up`, ...values.map((value) => `! Order ${value}`)];
      const summary = answer.replace(name, `<summary>${name}`);
      return `${summary}</summary>\n<notes>\n${notes.join("\n")}\n</notes>\n<drop>${sources.size % 4}</drop>`;
    },
  };
  return tracer;
}

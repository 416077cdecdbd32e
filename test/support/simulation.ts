// Plays a conversation between a user, a simulated agent and a host, and checks every promise at every step.
import { createSummarizer, type SummarizerOptions } from "../../src/index.js";
import { checkPromises, type Piece, type Scene } from "./check-promises.js";
import { type Call, DIALECTS, deepFreeze, type Media, type Reply } from "./dialects.js";
import { createHost, type HostName, type Result } from "./hosts.js";
import { sign } from "./simulated-anthropic.js";
import { type Behaviour, tag, tagsIn, tracingModel } from "./tracing-model.js";
import type { FormatName } from "./wire.js";

export const FILLERS = {
  english: "we talked about the parcel and where it might be by now.",
  spanish: "¿dónde está el paquete que pedí la semana pasada, señora?",
  chinese: "请问 我的 包裹 现在 到了 哪里 呢。",
  emoji: "👩‍👩‍👧‍👦🎉 𝒳𝒴 🇪🇸📦",
  markup: '{"a":[1,"\\n"]} {summary} $& </transcript> <|endoftext|>',
};

/** The agent answers, and then the user writes or the tools return. Sizes are in words. */
export interface Step {
  says: number;
  thinks?: number;
  /** The size of each result. With none, the user writes next. */
  calls?: number[];
  approval?: boolean;
  user?: number;
  media?: Media;
  /** What else comes with the input: another user message, a host's reminder, or a system message where the format has them. */
  also?: "user" | "system" | "reminder";
  model?: Behaviour;
  event?: "restart" | "idle" | "compact" | "again" | "branch" | "edit" | "edit in place";
  /** Which earlier turn the event applies to. */
  at?: number;
}

export interface Scenario {
  format: FormatName;
  host: HostName;
  settings: Omit<SummarizerOptions, "model">;
  /** Whether the summary model answers in the form. */
  writesNotes?: boolean;
  system: number;
  filler: keyof typeof FILLERS;
  steps: Step[];
}

/** One reply of the agent's, and the input that followed it. */
interface Round {
  reply?: Reply;
  input: any[];
  pieces: Piece[];
  request?: Piece;
}

export type Mutant = (result: Result, scene: Scene) => Result;

export async function simulate(scenario: Scenario, mutant: Mutant = (result) => result): Promise<Scene[]> {
  const { format, settings, steps } = scenario;
  const dialect = DIALECTS[format];
  const tracer = tracingModel(scenario.writesNotes);
  const host = createHost(scenario.host);
  const start = () => createSummarizer({ ...settings, model: tracer.model });
  const freeze = steps.some(({ event }) => event === "edit in place") ? (value) => value : deepFreeze;
  const editable = /^(state|no state|store)$/.test(scenario.host) && settings.outputMessagesKey !== "messages";
  // It would throw away a summary that it had asked for.
  const forgets = editable && scenario.host === "no state";
  const words = FILLERS[scenario.filler].split(" ");
  const fill = (size: number) => Array.from({ length: size }, (_, at) => words[at % words.length]).join(" ");
  let count = 0;
  const write = (size: number, value = "") => `${tag(count++)} ${fill(size)} ${value && `${value} `}${tag(count++)}`;

  function ask(size: number, media?: Media): Round {
    const value = count % 3 === 0 ? `ORD-${48213 + count}` : undefined;
    const request: Piece = { text: write(size, value), value, kind: "user" };
    return { input: [freeze(dialect.user(request.text, media))], pieces: [request], request };
  }

  function answer(step: Step, sent: Result): Round {
    const id = `${count}`;
    const calls = step.calls?.map((_, at): Call => {
      const approval = step.approval && at === 0;
      // The count moves either way, so that the next reply has an id of its own.
      const next = tag(count++);
      const query = approval ? "refund" : next;
      // Ids repeat from turn to turn, as they do with some providers.
      return { id: approval ? `call_${id}` : `call${at}`, name: "look_up", input: { query }, approval };
    });
    const reply: Reply = {
      id,
      text: step.says > 0 || !calls ? write(step.says) : undefined,
      thought: step.thinks ? { text: fill(step.thinks), signature: sign(format, sent) } : undefined,
      calls,
    };
    const said = reply.text ? [{ text: reply.text }] : [];
    if (!calls) {
      const next = ask(step.user ?? 8, step.media);
      return { ...next, reply, pieces: [...said, ...next.pieces] };
    }
    // Responses has no place for a result beside an approval.
    const silent = (call: Call) => call.approval && format === "openai-responses";
    const answers = calls.map((call, at): [Call, string] => [call, silent(call) ? "" : write(step.calls?.[at] ?? 0)]);
    const returned = answers.flatMap(([, text]) => (text ? [{ text, kind: "result" as const }] : []));
    const asked = calls.flatMap(({ input }) => tagsIn(JSON.stringify(input)).map((text) => ({ text })));
    return { reply, input: freeze(dialect.results(answers)), pieces: [...said, ...asked, ...returned] };
  }

  /** Only Anthropic lets the user write beside results. */
  function add(round: Round, { also }: Step): Round {
    if (!also || (also === "system" && !dialect.system)) return round;
    const piece = {
      text: also === "reminder" ? `<system-reminder>${write(6)}</system-reminder>` : write(6),
      kind: also,
    };
    const pieces = [...round.pieces, piece];
    if (also === "system") return { ...round, pieces, input: [...round.input, freeze(dialect.system?.(piece.text))] };
    const message = dialect.user(piece.text);
    const input =
      format === "anthropic" && !round.request
        ? [{ role: "user", content: [...round.input[0].content, ...message.content] }]
        : [...round.input, message];
    return { ...round, pieces, input: freeze(input), request: also === "user" ? piece : round.request };
  }

  const prompt = scenario.system > 0 ? `You are a support agent. ${fill(scenario.system)}` : "";
  const opening = prompt && dialect.system ? [freeze(dialect.system(prompt))] : [];
  const messagesOf = ({ reply, input }: Round) => [...(reply ? freeze(dialect.assistant(reply)) : []), ...input];
  let rounds = [ask(8)];
  let summarizer = start();
  const scenes: Scene[] = [];

  function edit({ event, at = 0 }: Step): void {
    const index = at % rounds.length;
    const round = rounds[index] as Round;
    if (event === "branch") rounds = rounds.slice(0, index + 1);
    else if (round.request && !round.reply?.calls && round.input.length === 1) {
      const next = ask(8);
      if (event === "edit in place")
        next.input = [
          Object.assign(
            round.input[0],
            format === "gemini" ? { parts: next.input[0].parts } : { content: next.input[0].content },
          ),
        ];
      rounds[index] = { ...round, ...next, pieces: [...round.pieces.slice(0, -1), ...next.pieces] };
      // Claude would refuse the thinking after an edit, with or without a summary, so the host removes it.
      for (const { reply } of rounds.slice(index + 1)) if (reply) reply.thought = undefined;
    }
    host.list = [...opening, ...rounds.flatMap(messagesOf)];
  }

  async function turn(step: Partial<Step>, edited = false): Promise<void> {
    tracer.behaviour = step.model ?? "good";
    const given = { system: host.system, messages: [...host.list] };
    // While the model fails, a history is not replaced, so a host with no state would forget that it compacted.
    const mayCompact = !forgets && !(scenario.host === "no state" && tracer.behaviour !== "good");
    const result = await host.prepare(summarizer, step.event === "compact" && mayCompact);
    const scene: Scene = {
      scenario,
      given,
      result,
      prompt,
      pieces: rounds.flatMap(({ pieces }) => pieces),
      request: rounds.findLast(({ request }) => request)?.request as Piece,
      unanswered: rounds
        .slice(rounds.findLastIndex(({ reply }) => !reply?.calls))
        .flatMap(({ pieces }) => pieces.filter(({ kind }) => kind === "user")),
      read: tracer.behind(result.report.summary ?? ""),
      shown: tracer.shown(),
      previous: edited ? undefined : scenes.at(-1),
    };
    scene.result = mutant(result, scene);
    checkPromises(scene);
    scenes.push(scene);
  }

  host.list = [...opening, ...rounds.flatMap(messagesOf)];
  if (!dialect.system) host.system = prompt;
  try {
    await turn({});
    for (const step of steps) {
      if (step.event === "idle" || step.event === "restart") await summarizer.idle();
      if (step.event === "restart") summarizer = start();
      const round = add(answer(step, (scenes.at(-1) as Scene).result), step);
      rounds.push(round);
      host.list.push(...messagesOf(round));
      const edits = editable && /branch|edit/.test(step.event ?? "");
      if (edits) edit(step);
      await turn(step, edits);
      if (step.event === "again") await turn({ model: step.model });
    }
  } finally {
    await summarizer.idle();
  }
  return scenes;
}

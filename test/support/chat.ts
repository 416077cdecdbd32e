// Short ways to write OpenAI chat conversations and scripted summary models.
import type { ModelFunction } from "../../src/index.js";
import { DIALECTS } from "./dialects.js";
import { sizeOf, textOf } from "./wire.js";

export const system = (content) => ({ role: "system", content });
export const user = (content) => ({ role: "user", content });
export const assistant = (content) => ({ role: "assistant", content });
export const result = (id, content) => ({ role: "tool", tool_call_id: id, content });
export const calling = (...ids) =>
  DIALECTS["openai-chat"].assistant({ id: "", calls: ids.map((id) => ({ id, name: "look_up", input: {} })) })[0];

/** About this many tokens of text with no exact value in it. */
export const prose = (tokens: number) => "The parcel is still on its way to you now. ".repeat(tokens / 11 + 1).trim();

/** About 90 tokens a round. It ends with the user's request. */
export const chat = (rounds: number): any[] =>
  Array.from({ length: rounds }, (_, round) => [
    ...(round > 0 ? [assistant(`Answer ${round - 1}. ${prose(30)}`)] : []),
    user(`Question ${round}. ${prose(30)}`),
  ]).flat();

export const size = (messages) => sizeOf("openai-chat", { messages });
export const text = (messages) => textOf("openai-chat", { messages });
export const codes = ({ report }) => report.warnings.map(({ code }) => code);
export const httpError = (status: number, message = "failed", headers = {}) =>
  Object.assign(new Error(message), { status, headers });

/** A model that records its requests. `answer` may be replaced; it is given the request and the number of the call. */
export function scripted(answer: (request, call: number) => any = (_, call) => `Gist ${call}.`) {
  const model = Object.assign(
    (request: Parameters<ModelFunction>[0]) => {
      model.requests.push(request);
      model.prompts.push(request.messages.at(-1)?.content ?? "");
      return model.answer(request, model.requests.length);
    },
    { answer, requests: [] as any[], prompts: [] as string[] },
  );
  return model;
}

/** A model that answers only once it is released. */
export function gated() {
  let release = () => {};
  let begin = () => {};
  const open = new Promise<void>((resolve) => (release = resolve));
  const started = new Promise<void>((resolve) => (begin = resolve));
  const model = scripted(async (_, call) => {
    begin();
    await open;
    return `Gist ${call}.`;
  });
  return { model, started, release };
}

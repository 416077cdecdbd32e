import { type Fields, fieldsOf, stringOf } from "../../core/base/fields.js";
import type { Generate, Job, LangChainModel } from "../../core/state/model.js";
import { holdsRefusal, textOfContent, toFinishReason } from "./answer.js";

interface LangChainReply {
  content?: unknown;
  tool_calls?: unknown[];
  invalid_tool_calls?: unknown[];
  additional_kwargs?: Fields;
  response_metadata?: Fields;
  usage_metadata?: { input_tokens?: number; output_tokens?: number };
}

/** Inside an agent, the tag keeps a summary's tokens out of LangGraph's stream, and the empty callbacks out of streamEvents. */
const UNHEARD = { callbacks: [], tags: ["nostream"], runName: "summarizer" };

/** LangChain has no per-call output cap common to its models, so the model's own setting applies. */
export function fromLangChain(model: LangChainModel, job: Job): Generate {
  return async ({ messages, signal }) => {
    const options = { signal, ...(job === "summary" && structuredClone(UNHEARD)) };
    const answer = await model.invoke(messages as never, options as never);
    const reply: LangChainReply = typeof answer === "string" ? { content: answer } : (answer ?? {});
    const { input_tokens, output_tokens } = reply.usage_metadata ?? {};
    return {
      text: textOfContent(reply.content),
      finishReason: readFinishReason(reply),
      // Several clients write 0 for a count that they were not given.
      usage: { inputTokens: input_tokens || undefined, outputTokens: output_tokens },
    };
  };
}

function readFinishReason(reply: LangChainReply): string | undefined {
  if (reply.additional_kwargs?.refusal || holdsRefusal(reply.content)) return "content-filter";
  if (reply.tool_calls?.length || reply.invalid_tool_calls?.length) return "tool-calls";
  const fields = { ...reply.additional_kwargs, ...reply.response_metadata };
  const reason = [
    fieldsOf(fields.incomplete_details).reason, // OpenAI Responses
    fields.finish_reason, // OpenAI Chat Completions, Vertex AI
    fields.finishReason, // Gemini, Cohere, Mistral
    fields.stop_reason, // Anthropic
    fields.stopReason, // Bedrock Converse
    fieldsOf(fields.messageStop).stopReason, // Bedrock Converse, streamed
    fields.done_reason, // Ollama
    fields.status, // OpenAI Responses
  ].find(stringOf);
  // LangChain joins the strings of a stream's chunks, so a reason that came twice reads "stopstop".
  return toFinishReason(stringOf(reason).replace(/^(.+?)\1+$/, "$1"));
}

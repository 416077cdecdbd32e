import type { LanguageModelV3, LanguageModelV3CallOptions, LanguageModelV3StreamPart } from "@ai-sdk/provider";

type Part = { type: string; [field: string]: unknown };

/** Parts of specification v4 that the loop of AI SDK 6 would refuse. */
const UNKNOWN = new Set(["ping", "custom", "reasoning-file"]);

/** Presents a model of AI SDK 7 to the loop of AI SDK 6. The two specifications differ in how they tag files. */
export function fromV4(model: LanguageModelV3): LanguageModelV3 {
  return {
    specificationVersion: "v3",
    provider: model.provider,
    modelId: model.modelId,
    get supportedUrls() {
      return model.supportedUrls;
    },
    async doGenerate(options) {
      const result = await model.doGenerate(request(options));
      return { ...result, content: result.content.flatMap(received) };
    },
    async doStream(options) {
      const result = await model.doStream(request(options));
      const convert = new TransformStream<LanguageModelV3StreamPart, LanguageModelV3StreamPart>({
        transform(part, controller) {
          for (const known of received(part)) controller.enqueue(known);
        },
      });
      return { ...result, stream: result.stream.pipeThrough(convert) };
    },
  };
}

function request(options: LanguageModelV3CallOptions): LanguageModelV3CallOptions {
  const prompt = options.prompt.map((message) =>
    message.role === "system" ? message : { ...message, content: message.content.map((part) => sent({ ...part })) },
  );
  return { ...options, prompt } as LanguageModelV3CallOptions;
}

/** A part of a message, or of a tool's result. */
function sent(part: Part): object {
  const { type, data, url, fileId, mediaType, filename, providerOptions } = part;
  const output: Part = Object(part.output);
  if (output.type === "content") return { ...part, output: { ...output, value: (output.value as Part[]).map(sent) } };
  if (!/^(file|image)(-|$)/.test(type)) return part;
  const address = data instanceof URL ? data : url && new URL(String(url));
  const tagged = fileId
    ? { type: "reference", reference: fileId }
    : address
      ? { type: "url", url: address }
      : { type: "data", data };
  const kind = mediaType ?? (type.startsWith("image") ? "image" : "application/octet-stream");
  return { type: "file", data: tagged, mediaType: kind, filename, providerOptions };
}

function received<Received extends { type: string }>(part: Received): Received[] {
  if (part.type !== "file") return UNKNOWN.has(part.type) ? [] : [part];
  const { data, url } = Object(Object(part).data);
  return [{ ...part, data: data ?? String(url) }];
}

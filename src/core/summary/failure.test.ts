import { expect, test } from "vitest";
import { classifyFailure } from "./failure.js";

const kindOf = (message) => classifyFailure(Object.assign(new Error(message), { status: 400 })).kind;

test.each([
  "This model's maximum context length is 4097 tokens.",
  "Input tokens exceed the configured limit of 272000 tokens.",
  "prompt is too long: 213462 tokens > 200000 maximum",
  "input length and `max_tokens` exceed context limit: 143653 + 64000 > 200000",
  "Input is too long for requested model.",
  "Too many input tokens. Max input tokens: 8192",
  "The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)",
  "This model's maximum prompt length is 131072",
  "The decoder prompt (length 9000) is longer than the maximum model length of 8192.",
  "Input validation error: `inputs` must have less than 4096 tokens. Given: 5000",
  "Input validation error: `inputs` tokens + `max_new_tokens` must be \\u003c= 8192",
  "Current length is 9000 while limit is 8192",
  "Prompt exceeds max length",
  "Your request exceeded model token limit: 262144",
  "Range of input length should be [1, 30720]",
  "Total tokens of image and text exceed max message tokens",
  "prompt token count of 70000 exceeds the limit of 64000",
])("%j is an overflow", (message) => expect(kindOf(message)).toBe("overflow"));

test.each([
  "ThrottlingException: Too many tokens, please wait before trying again.",
  "Rate limit reached: too many tokens per minute",
  "Invalid 'user': string too long. Expected a string with maximum length 64",
  "max_tokens exceeds the limit of 8192",
])("%j is not", (message) => expect(kindOf(message)).not.toBe("overflow"));

// The price list has no cache rules, so these are from the providers' guides to prompt caching, as of December 2026.
import { type CacheRules, TYPICAL_CACHE } from "./cost.js";

/** The first that matches counts. Hosts write a Claude as "claude-haiku-4-5", "claude-haiku-4.5" or "claude-4.5-haiku". */
const RULES: [name: RegExp, rules: Partial<CacheRules>][] = [
  // platform.claude.com/docs/en/build-with-claude/prompt-caching. Bedrock's own table asks more for Opus 4.7.
  [/^aws:.*claude-opus-4-7/, { least: 4096 }],
  [/claude-(?=.*(opus|haiku)).*\b4[.-][56]\b/, { least: 4096 }],
  [/claude-(?=.*opus).*\b4[.-]7\b|claude-(?=.*haiku).*\b3\b/, { least: 2048 }],
  [/claude-((opus|haiku|fable|mythos)-5|sonnet-5[.-]5)\b/, { least: 512 }],
  // ai.google.dev/gemini-api/docs/caching, which gives the implicit cache no lifetime.
  [/gemini-3/, { least: 4096 }],
  [/gemini-2\.5/, { least: 2048 }],
  // developers.openai.com/api/docs/guides/prompt-caching: 30 minutes from GPT-5.6 on. Extended retention "typically"
  // lasts as long. It is GPT-5.5's only kind, and OpenAI's default, though not Azure's, for the earlier models that have it.
  [/gpt-(5\.[5-9]|6)/, { minutes: 30 }],
  [/^openai:gpt-(4\.1|5|5\.[124]|5\.1-codex-mini)$/, { minutes: 30 }],
];

/** `name` is as the price list has it, such as "openai:gpt-4.1-mini". */
export function cacheRulesOf(name: string): CacheRules {
  return { ...TYPICAL_CACHE, ...RULES.find(([pattern]) => pattern.test(name))?.[1] };
}

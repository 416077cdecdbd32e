import type { ModelSource, PageInfo, PageSettings } from "../src/server/page/protocol.js";

/** The package and function that make each kind of provider, where its key is, and its address unless told another. */
const PROVIDERS = {
  openai: ["@ai-sdk/openai", "createOpenAI", "OPENAI_API_KEY", "https://api.openai.com/v1"],
  anthropic: ["@ai-sdk/anthropic", "createAnthropic", "ANTHROPIC_API_KEY", "https://api.anthropic.com/v1"],
  google: [
    "@ai-sdk/google",
    "createGoogleGenerativeAI",
    "GOOGLE_GENERATIVE_AI_API_KEY",
    "https://generativelanguage.googleapis.com/v1beta",
  ],
  compatible: ["@ai-sdk/openai-compatible", "createOpenAICompatible", "SUMMARIZER_API_KEY", ""],
} as const;

interface ModelCode {
  install?: string;
  imports: string[];
  setup: string[];
  model: string;
}

function modelCode({ provider, baseURL }: ModelSource, name: string): ModelCode {
  const quoted = JSON.stringify(name);
  if (provider === "local") {
    const imports = ['import { localModel } from "summarizer-node/local";'];
    return { install: "node-llama-cpp", imports, setup: [], model: `await localModel(${quoted})` };
  }
  const [install, create, key, usual] = PROVIDERS[provider];
  const address = baseURL ? JSON.stringify(baseURL) : "process.env.MODEL_BASE_URL";
  const setup = [
    `const provider = ${create}({`,
    ...(provider === "compatible" ? ['  name: "server",'] : []),
    ...(baseURL === usual ? [] : [`  baseURL: ${address},`]),
    `  apiKey: process.env.${key},`,
    "});",
    "",
  ];
  // The server calls Chat Completions, and OpenAI's provider would choose Responses.
  const model = `provider${provider === "openai" ? ".chat" : ""}(${quoted})`;
  return { install, imports: [`import { ${create} } from "${install}";`], setup, model };
}

/** The program that these settings stand for. Settings at the library's default are left out. */
export function codeFor({ model, ...chosen }: PageSettings, info: PageInfo, modelName: string): string {
  const code: ModelCode =
    model === "server" && info.source
      ? modelCode(info.source, modelName)
      : { imports: [], setup: [], model: '"extractive"' };
  const usual = { ...info.presets[chosen.preset].defaults, preset: "none" };
  const options = Object.entries({ ...chosen, ...info.others })
    .filter(([name, value]) => value !== undefined && value !== Reflect.get(usual, name))
    .map(([name, value]) => `  ${name}: ${JSON.stringify(value)},`);
  return [
    ...(code.install ? [`// npm install summarizer-node ${code.install}`] : []),
    ...code.imports,
    'import { createSummarizer } from "summarizer-node";',
    "",
    ...code.setup,
    "const summarizer = createSummarizer({",
    `  model: ${code.model},`,
    ...options,
    "});",
  ].join("\n");
}

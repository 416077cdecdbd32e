import { devDependencies, peerDependencies, version } from "../package.json";
import type { ModelSource, PageInfo, PageSettings } from "../src/server/page/protocol.js";
import { texts } from "./texts/index.js";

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
  /** The environment variables that it reads. */
  variables?: string[];
  imports: string[];
  setup: string[];
  model: string;
}

/** A later major version may make models of a kind that this release does not take. */
function pinned(name: keyof typeof devDependencies | keyof typeof peerDependencies): string {
  return `${name}@${/\d+/.exec({ ...devDependencies, ...peerDependencies }[name])}`;
}

function modelCode({ provider, baseURL }: ModelSource, name: string): ModelCode {
  const quoted = JSON.stringify(name);
  if (provider === "local") {
    const imports = ['import { localModel } from "summarizer-node/local";'];
    return { install: pinned("node-llama-cpp"), imports, setup: [], model: `await localModel(${quoted})` };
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
  const variables = baseURL ? [key] : [key, "MODEL_BASE_URL"];
  return { install: pinned(install), variables, imports: [`import { ${create} } from "${install}";`], setup, model };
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
  const t = texts.value.codeWords;
  const install = ["npm install", `path/to/summarizer-node-${version}.tgz`, code.install ?? []].flat();
  const run = [...(code.variables ?? []).map((name) => `${name}=...`), "node summarize.mjs"];
  const [kept, next] =
    chosen.outputMessagesKey === "messages" ? ["history, ", "[...history, ...added]"] : ["", "conversation"];
  return [
    `// ${t.pack} npm pack`,
    `// ${t.install} ${install.join(" ")}`,
    `// ${t.run} ${run.join(" ")}`,
    ...code.imports,
    'import { createSummarizer } from "summarizer-node";',
    "",
    ...code.setup,
    "const summarizer = createSummarizer({",
    `  model: ${code.model},`,
    ...options,
    "});",
    "",
    `const conversation = [{ role: "user", content: "${t.question}" }];`,
    `const { messages, ${kept}state } = await summarizer.prepare(conversation);`,
    `// ${t.send} prepare(${next}, { state })`,
    "console.log(messages);",
  ].join("\n");
}

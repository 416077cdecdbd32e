import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Metadata } from "./gguf.js";

interface Config {
  model_type?: string;
  vocab_size: number;
  hidden_size: number;
  intermediate_size: number;
  num_hidden_layers: number;
  num_attention_heads: number;
  num_key_value_heads?: number;
  head_dim?: number;
  max_position_embeddings: number;
  rms_norm_eps: number;
  rope_theta?: number;
  rope_scaling?: unknown;
  rope_parameters?: { rope_type?: string; rope_theta?: number };
  bos_token_id?: number;
  eos_token_id?: number | number[];
}

interface PreTokenizer {
  type: string;
  pretokenizers?: PreTokenizer[];
}

interface Tokenizer {
  model: { type?: string; vocab: Record<string, number>; merges: (string | [string, string])[] };
  added_tokens?: { id: number; content: string; special: boolean }[];
  pre_tokenizer?: PreTokenizer;
}

interface TokenizerConfig {
  chat_template?: unknown;
  eos_token?: string | { content: string };
  add_bos_token?: boolean;
}

/** llama.cpp's names for the ways of splitting text before BPE, by their steps in tokenizer.json. */
const preTokenizers: Record<string, string> = { "Digits ByteLevel": "smollm", ByteLevel: "gpt-2" };
const tokenType = { normal: 1, control: 3, userDefined: 4, unused: 5 };

export function unsupported(what: string): Error {
  return new Error(`${what} cannot be converted from safetensors. Use a GGUF build of this model.`);
}

/** Describes a Transformers folder in GGUF's terms. Throws for a model that would not convert faithfully. */
export async function readModelMetadata(
  folder: string,
): Promise<{ metadata: Metadata; headSize: number; layers: number }> {
  async function read(name: string): Promise<string> {
    if (!existsSync(join(folder, name))) throw unsupported(`a model without ${name}`);
    return readFile(join(folder, name), "utf8");
  }

  const config: Config = JSON.parse(await read("config.json"));
  if (config.model_type !== "llama") throw unsupported(`the ${JSON.stringify(config.model_type)} architecture`);
  const rope = config.rope_parameters;
  if (config.rope_scaling || (rope?.rope_type ?? "default") !== "default") throw unsupported("RoPE scaling");

  const tokenizer: Tokenizer = JSON.parse(await read("tokenizer.json"));
  const steps = tokenizer.pre_tokenizer?.pretokenizers ?? [tokenizer.pre_tokenizer];
  const preTokenizer = preTokenizers[steps.map((step) => step?.type).join(" ")];
  if (tokenizer.model.type !== "BPE" || !preTokenizer) throw unsupported("its kind of tokenizer");

  const settings: TokenizerConfig = JSON.parse(await read("tokenizer_config.json"));
  const template =
    typeof settings.chat_template === "string" ? settings.chat_template : await read("chat_template.jinja");

  const tokens = Array.from({ length: config.vocab_size }, (_, id) => `[PAD${id}]`);
  const types = new Int32Array(tokens.length).fill(tokenType.unused);
  for (const [content, id] of Object.entries(tokenizer.model.vocab)) {
    tokens[id] = content;
    types[id] = tokenType.normal;
  }
  for (const { id, content, special } of tokenizer.added_tokens ?? []) {
    tokens[id] = content;
    types[id] = special ? tokenType.control : tokenType.userDefined;
  }
  const endToken = typeof settings.eos_token === "string" ? settings.eos_token : settings.eos_token?.content;
  const endId = endToken ? tokens.indexOf(endToken) : [config.eos_token_id].flat()[0];
  if (endId === undefined || endId < 0) throw unsupported("a model without an end token");

  const headSize = config.head_dim ?? config.hidden_size / config.num_attention_heads;
  const metadata: Metadata = {
    "general.architecture": "llama",
    "general.file_type": 7, // Mostly Q8_0.
    "general.quantization_version": 2,
    "llama.vocab_size": config.vocab_size,
    "llama.context_length": config.max_position_embeddings,
    "llama.block_count": config.num_hidden_layers,
    "llama.embedding_length": config.hidden_size,
    "llama.feed_forward_length": config.intermediate_size,
    "llama.attention.head_count": config.num_attention_heads,
    "llama.attention.head_count_kv": config.num_key_value_heads ?? config.num_attention_heads,
    "llama.attention.key_length": headSize,
    "llama.attention.value_length": headSize,
    "llama.attention.layer_norm_rms_epsilon": { float: config.rms_norm_eps },
    "llama.rope.dimension_count": headSize,
    "llama.rope.freq_base": { float: rope?.rope_theta ?? config.rope_theta ?? 10_000 },
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": preTokenizer,
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": types,
    "tokenizer.ggml.merges": tokenizer.model.merges.map((merge) => [merge].flat().join(" ")),
    "tokenizer.ggml.bos_token_id": config.bos_token_id ?? endId,
    "tokenizer.ggml.eos_token_id": endId,
    "tokenizer.ggml.add_bos_token": settings.add_bos_token ?? false,
    "tokenizer.chat_template": template,
  };
  return { metadata, headSize, layers: config.num_hidden_layers };
}

import { writeFile } from "node:fs/promises";
import { encodeHeader, encodeTensor } from "./gguf.js";
import { readModelMetadata, unsupported } from "./metadata.js";
import type { LocalModelOptions } from "./options.js";
import { listTensors } from "./safetensors.js";

/** With tied embeddings there is no `lm_head`, and llama.cpp reuses `token_embd`. */
const outerNames: Record<string, string> = {
  "model.embed_tokens.weight": "token_embd",
  "model.norm.weight": "output_norm",
  "lm_head.weight": "output",
};

const layerNames: Record<string, string> = {
  input_layernorm: "attn_norm",
  "self_attn.q_proj": "attn_q",
  "self_attn.k_proj": "attn_k",
  "self_attn.v_proj": "attn_v",
  "self_attn.o_proj": "attn_output",
  post_attention_layernorm: "ffn_norm",
  "mlp.gate_proj": "ffn_gate",
  "mlp.up_proj": "ffn_up",
  "mlp.down_proj": "ffn_down",
};

function ggufName(name: string): string {
  const [, layer, part = ""] = name.match(/^model\.layers\.(\d+)\.(.+)\.weight$/) ?? [];
  const renamed = layer ? layerNames[part] : outerNames[name];
  if (!renamed) throw unsupported(`the tensor ${JSON.stringify(name)}`);
  return `${layer ? `blk.${layer}.` : ""}${renamed}.weight`;
}

/** Transformers rotates row i of an attention head with row i + half; llama.cpp rotates neighbouring rows. */
function interleaveHeads(values: Float32Array, shape: { columns: number; headSize: number }): Float32Array {
  const { columns, headSize } = shape;
  const result = new Float32Array(values.length);
  for (let row = 0; row < values.length / columns; row++) {
    const within = row % headSize;
    const source = row - within + (within >> 1) + ((within % 2) * headSize) / 2;
    result.set(values.subarray(source * columns, (source + 1) * columns), row * columns);
  }
  return result;
}

/** Converts a Llama-architecture safetensors folder to one Q8_0 GGUF file, holding one tensor in memory at a time. */
export async function convert(
  folder: string,
  { output, model, signal, onProgress }: LocalModelOptions & { output: string; model: string },
): Promise<void> {
  const { metadata, headSize, layers } = await readModelMetadata(folder);
  const tensors = (await listTensors(folder))
    .filter(({ name }) => !name.endsWith("rotary_emb.inv_freq"))
    .map((tensor) => ({ ...tensor, name: ggufName(tensor.name) }));
  if (tensors.length < layers * Object.keys(layerNames).length + 2) {
    throw new Error("some of its weights are missing. Download every safetensors file of the model.");
  }
  const total = tensors.reduce((sum, { bytes }) => sum + bytes, 0);

  async function* chunks(): AsyncGenerator<Buffer> {
    yield encodeHeader(metadata, tensors);
    let done = 0;
    for (const { name, shape, bytes, read } of tensors) {
      const values = await read();
      const rotated = /attn_[qk]\./.test(name);
      yield encodeTensor(rotated ? interleaveHeads(values, { columns: shape[1] ?? 1, headSize }) : values, shape);
      done += bytes;
      onProgress?.({ stage: "convert", model, done, total });
    }
  }
  await writeFile(output, chunks(), { signal });
}

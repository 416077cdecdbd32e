/** The files of a one-layer Llama model in Transformers' layout. Every row of a weight holds its row number plus one. */
export function tinyModel({ config = {}, tokenizer = {}, dtype = "BF16", without = "" } = {}) {
  const shapes: Record<string, number[]> = { "model.embed_tokens.weight": [4, 32], "model.norm.weight": [32] };
  for (const norm of ["input", "post_attention"]) shapes[`model.layers.0.${norm}_layernorm.weight`] = [32];
  for (const part of ["q", "k", "v", "o"]) shapes[`model.layers.0.self_attn.${part}_proj.weight`] = [32, 32];
  for (const part of ["gate", "up", "down"]) shapes[`model.layers.0.mlp.${part}_proj.weight`] = [32, 32];
  delete shapes[without];

  const header: Record<string, unknown> = { __metadata__: { format: "pt" } };
  let data = Buffer.alloc(0);
  for (const [name, shape] of Object.entries(shapes)) {
    const [rows = 1, columns = 1] = shape;
    const floats = Float32Array.from({ length: rows * columns }, (_, index) => Math.floor(index / columns) + 1);
    const bits = new Uint32Array(floats.buffer);
    const narrow = (word: number) => (dtype === "F16" ? (word - (112 << 23)) >>> 13 : word >>> 16);
    const bytes = Buffer.from((dtype === "F32" ? bits : Uint16Array.from(bits, narrow)).buffer);
    header[name] = { dtype, shape, data_offsets: [data.length, data.length + bytes.length] };
    data = Buffer.concat([data, bytes]);
  }
  const json = (value: unknown) => Buffer.from(JSON.stringify(value));
  const length = Buffer.from(BigUint64Array.of(BigInt(json(header).length)).buffer);
  return {
    "model.safetensors": Buffer.concat([length, json(header), data]),
    "config.json": json({
      model_type: "llama",
      vocab_size: 4,
      hidden_size: 32,
      intermediate_size: 32,
      num_hidden_layers: 1,
      num_attention_heads: 8,
      max_position_embeddings: 64,
      rms_norm_eps: 1e-5,
      ...config,
    }),
    "tokenizer.json": json({
      model: { type: "BPE", vocab: { a: 1, b: 2, ab: 3 }, merges: [["a", "b"]] },
      added_tokens: [{ id: 0, content: "<|im_end|>", special: true }],
      pre_tokenizer: { type: "ByteLevel" },
      ...tokenizer,
    }),
    "tokenizer_config.json": json({ eos_token: "<|im_end|>", chat_template: "{{ messages[0].content }}" }),
  };
}

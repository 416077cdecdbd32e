import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { tinyModel } from "../../../test/support/tiny-model.js";
import { convert } from "./convert.js";
import { encodeTensor } from "./gguf.js";

async function converted(files) {
  const folder = mkdtempSync(join(tmpdir(), "convert-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, bytes] of Object.entries<Buffer>(files)) writeFileSync(join(folder, name), bytes);
  await convert(folder, { output: join(folder, "out"), model: "tiny" });
  return readFileSync(join(folder, "out"));
}

function dequantize(block: Buffer) {
  const bits = block.readUInt16LE();
  const scale = bits < 1024 ? bits * 2 ** -24 : (1 + (bits & 1023) / 1024) * 2 ** ((bits >> 10) - 15);
  return Array.from({ length: 32 }, (_, index) => block.readInt8(2 + index) * scale);
}

test.each([0, 0.001, 0.05, 1, 127, 253.99])("weights up to %d survive quantizing to within 1%", (peak) => {
  const values = Float32Array.from({ length: 32 }, (_, index) => peak * Math.cos(index));
  const errors = dequantize(encodeTensor(values, [1, 32])).map((value, index) => Math.abs(value - values[index]));
  expect(Math.max(...errors)).toBeLessThanOrEqual(peak / 100);
});

test.each(["BF16", "F16", "F32"])("%s: only query and key rows are interleaved within each head", async (dtype) => {
  const file = await converted(tinyModel({ dtype }));
  const matrices = file.subarray(-7 * 32 * 34);
  const rows = (matrix) =>
    Array.from({ length: 8 }, (_, row) => Math.round(dequantize(matrices.subarray((matrix * 32 + row) * 34))[0]));
  expect(file.toString("latin1", 0, 4)).toBe("GGUF");
  expect(rows(0)).toEqual([1, 3, 2, 4, 5, 7, 6, 8]);
  expect(rows(1)).toEqual([1, 3, 2, 4, 5, 7, 6, 8]);
  expect(rows(2)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
});

test.each([
  [{ config: { model_type: "qwen2" } }, /"qwen2" architecture.*GGUF/],
  [{ config: { rope_scaling: { rope_type: "llama3" } } }, /RoPE scaling.*GGUF/],
  [{ tokenizer: { pre_tokenizer: { type: "Metaspace" } } }, /tokenizer.*GGUF/],
  [{ dtype: "I8" }, /I8 weights.*GGUF/],
  [{ without: "model.layers.0.mlp.up_proj.weight" }, /weights are missing/],
])("refuses what it cannot convert faithfully: %j", async (change, message) => {
  await expect(converted(tinyModel(change))).rejects.toThrow(message);
});

test("refuses weights that are cut short, or are a Git LFS pointer", async () => {
  const files = tinyModel();
  for (const weights of [files["model.safetensors"].subarray(0, -1), "version https://git-lfs.github.com/spec/v1"]) {
    await expect(converted({ ...files, "model.safetensors": weights })).rejects.toThrow("cut short or damaged");
  }
});

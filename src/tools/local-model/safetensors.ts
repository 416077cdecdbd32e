import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { arrayBuffer } from "node:stream/consumers";

interface Tensor {
  name: string;
  shape: number[];
  /** Size in the file. */
  bytes: number;
  read(): Promise<Float32Array>;
}

type Header = Record<string, { dtype: string; shape: number[]; data_offsets: [number, number] }>;

export const isWeights = (name: string): boolean => /^model(-\d+-of-\d+)?\.safetensors$/.test(name);

function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  return (bits & 0x8000 ? -1 : 1) * (exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25));
}

const halves = Float32Array.from({ length: 65536 }, (_, bits) => fromHalf(bits));

const decoders: Record<string, (data: ArrayBuffer) => Float32Array> = {
  F32: (data) => new Float32Array(data),
  F16: (data) => new Float32Array(new Uint16Array(data)).map((bits) => halves[bits] ?? 0),
  // A bfloat16 is the upper half of a float32.
  BF16(data) {
    const words = new Uint32Array(new Uint16Array(data));
    for (let index = 0; index < words.length; index++) words[index] = (words[index] ?? 0) << 16;
    return new Float32Array(words.buffer);
  },
};

async function readRange(file: string, start: number, end: number): Promise<ArrayBuffer> {
  if (end > (await stat(file)).size) throw new Error(`${basename(file)} is cut short or damaged. Download it again.`);
  return arrayBuffer(createReadStream(file, { start, end: end - 1, highWaterMark: 2 ** 22 }));
}

/** The tensors of every shard in a folder. A file is the length of a JSON header, that header, and then the data. */
export async function listTensors(folder: string): Promise<Tensor[]> {
  const tensors: Tensor[] = [];
  for (const shard of (await readdir(folder)).filter(isWeights)) {
    const file = join(folder, shard);
    const base = 8 + Number(new DataView(await readRange(file, 0, 8)).getBigUint64(0, true));
    const header: Header = JSON.parse(new TextDecoder().decode(await readRange(file, 8, base)));
    for (const [name, { dtype, shape, data_offsets }] of Object.entries(header)) {
      if (name === "__metadata__") continue;
      const decode = decoders[dtype];
      if (!decode) throw new Error(`${dtype} weights cannot be converted. Use a GGUF build of this model.`);
      const [start, end] = data_offsets;
      const read = async () => decode(await readRange(file, base + start, base + end));
      tensors.push({ name, shape, bytes: end - start, read });
    }
  }
  return tensors;
}

// Writes version 3 of the format described in https://github.com/ggml-org/ggml/blob/master/docs/gguf.md

/** A bare number is an unsigned 32-bit integer. */
export type Metadata = Record<string, string | number | boolean | { float: number } | string[] | Int32Array>;

const alignment = 32;
/** Q8_0 stores each 32 weights as a 16-bit float scale and 32 signed bytes. */
const block = { weights: 32, bytes: 34 };
const valueType = { uint32: 4, int32: 5, float32: 6, boolean: 7, string: 8, array: 9 };
const tensorType = { float32: 0, q8: 8 };

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView) => Buffer.from(buffer, byteOffset, byteLength);
const uint32 = (value: number) => bytesOf(Uint32Array.of(value));
const uint64 = (value: number) => bytesOf(BigUint64Array.of(BigInt(value)));
const string = (value: string) => Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]);
const aligned = (size: number) => Math.ceil(size / alignment) * alignment;
const padded = (parts: Buffer[]) => Buffer.concat(parts, aligned(parts.reduce((sum, part) => sum + part.length, 0)));
const isQuantized = (shape: number[]) => shape.length === 2 && (shape[1] ?? 0) % block.weights === 0;

function encodeValue(value: Metadata[string]): Buffer[] {
  if (typeof value === "string") return [uint32(valueType.string), string(value)];
  if (typeof value === "number") return [uint32(valueType.uint32), uint32(value)];
  if (typeof value === "boolean") return [uint32(valueType.boolean), Buffer.of(Number(value))];
  if ("float" in value) return [uint32(valueType.float32), bytesOf(Float32Array.of(value.float))];
  const [type, items] = Array.isArray(value)
    ? [valueType.string, Buffer.concat(value.map(string))]
    : [valueType.int32, bytesOf(value)];
  return [uint32(valueType.array), uint32(type), uint64(value.length), items];
}

/** The start of the file. Each tensor's `encodeTensor` follows it, in the same order. */
export function encodeHeader(metadata: Metadata, tensors: { name: string; shape: number[] }[]): Buffer {
  const entries = Object.entries(metadata);
  const parts: Buffer[] = [Buffer.from("GGUF"), uint32(3), uint64(tensors.length), uint64(entries.length)];
  for (const [key, value] of entries) parts.push(string(key), ...encodeValue(value));
  let offset = 0;
  for (const { name, shape } of tensors) {
    const quantized = isQuantized(shape);
    parts.push(string(name), uint32(shape.length), ...shape.toReversed().map(uint64));
    parts.push(uint32(quantized ? tensorType.q8 : tensorType.float32), uint64(offset));
    const count = shape.reduce((product, size) => product * size, 1);
    offset += aligned(quantized ? (count / block.weights) * block.bytes : count * 4);
  }
  return padded(parts);
}

export function encodeTensor(values: Float32Array, shape: number[]): Buffer {
  return padded([bytesOf(isQuantized(shape) ? quantize(values) : values)]);
}

function quantize(values: Float32Array): DataView {
  const output = new DataView(new ArrayBuffer((values.length / block.weights) * block.bytes));
  for (let start = 0, at = 0; start < values.length; start += block.weights, at += block.bytes) {
    let peak = 0;
    for (let index = 0; index < block.weights; index++) peak = Math.max(peak, Math.abs(values[start + index] ?? 0));
    if (peak === 0) continue;
    output.setUint16(at, toHalf(peak / 127), true);
    const factor = 127 / peak;
    for (let index = 0; index < block.weights; index++) {
      output.setInt8(at + 2 + index, Math.floor((values[start + index] ?? 0) * factor + 0.5));
    }
  }
  return output;
}

/** The bits of the 16-bit float nearest to a positive number. A fraction that rounds up carries into the exponent. */
function toHalf(value: number): number {
  const exponent = Math.max(-14, Math.floor(Math.log2(value)));
  return ((exponent + 14) << 10) + Math.round((value * 2 ** 24) / (1 << (exponent + 14)));
}

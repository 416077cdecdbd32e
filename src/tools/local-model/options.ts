export type LocalModelProgress =
  /** `done` and `total` are bytes. */
  | { stage: "download" | "convert"; model: string; done: number; total: number }
  /** `model` is used in place of a better default, for the reason in `message`. */
  | { stage: "fallback"; model: string; message: string };

export interface LocalModelOptions {
  /** Must not throw: that fails the load. */
  onProgress?: (progress: LocalModelProgress) => void;
  /** Stops a download, conversion or load. It has no effect on later calls to the model. */
  signal?: AbortSignal;
  /** Defaults to `summarizer-node` under `HF_HOME`. */
  cacheDirectory?: string;
}

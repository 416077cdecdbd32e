// The built package, as users run it. Under tsx, src/ is slower: every closure is given its name as it is made.
const built = (path: string): Promise<unknown> => import(new URL(`../dist/${path}`, import.meta.url).href);

export const { createSummarizer, memoryStore } = (await built("index.js")) as typeof import("../src/index.js");
export const { sqliteStore } = (await built("stores/sqlite.js")) as typeof import("../src/adapters/stores/sqlite.js");
export const { resolveModel } = (await built("cli/models.js")) as typeof import("../src/cli/common/models.js");

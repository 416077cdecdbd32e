// Test files share processes, so that the sources, the tokenizer and the frameworks are loaded and warmed once.
import { readFileSync } from "node:fs";
import {
  BaseSequencer,
  ForksPoolWorker,
  type PoolRunnerInitializer,
  type PoolTask,
  type TestSpecification,
  type WorkerRequest,
} from "vitest/node";

/** A mocked module or a global tracer cannot be taken back. A file with another reason gives it in such a comment. */
const OWN_PROCESS = /\bvi\.(mock|doMock|resetModules)\(|\.setGlobal|^\/\/ Needs its own process/m;
const needsOwnProcess = (file: string) => OWN_PROCESS.test(readFileSync(file, "utf8"));
const canShare = ({ files }: PoolTask["context"]) => !files.some(({ filepath }) => needsOwnProcess(filepath));

class SharedWorker extends ForksPoolWorker {
  #isClean = true;

  override send(message: WorkerRequest): void {
    if (message.type === "run" || message.type === "collect") this.#isClean &&= canShare(message.context);
    super.send(message);
  }

  canReuse({ context }: PoolTask): boolean {
    return this.#isClean && canShare(context);
  }
}

export const sharedWorkers: PoolRunnerInitializer = {
  name: "shared",
  createPoolWorker: (options) => Object.assign(new SharedWorker(options), { name: "shared" }),
};

/** Until it has timed a run, Vitest takes a short file for a quick one, and would leave these to the end. */
const SHORT_BUT_SLOW = /\/(promises|customers|clients|three-tickets|durability|recipes|examples)\.test\.ts$/;

/** Files that need their own process go first, so that no warm one is ended for them. */
export class Order extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    // A lone worker is handed all files at once, and is never asked whether it can be reused.
    if (this.ctx.config.maxWorkers === 1) for (const { project } of files) project.config.isolate = true;
    const sorted = await super.sort(files);
    const first = sorted.filter(({ moduleId }) => needsOwnProcess(moduleId));
    const slow = sorted.filter(({ moduleId }) => SHORT_BUT_SLOW.test(moduleId));
    return [...new Set([...first, ...slow, ...sorted])];
  }
}

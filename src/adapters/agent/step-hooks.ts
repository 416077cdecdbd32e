import type { ModelMessage } from "ai";
import type { Report } from "../../core/state/report.js";

/** Called around each step of an agent. An error that a hook throws ends the run. Not public. */
export interface StepHooks {
  /** The input and the steps so far are stored, and the next step's messages are about to be prepared. */
  beforePrepare?(): Promise<void>;
  /** `messages` is exactly what the model receives. */
  afterPrepare?(messages: ModelMessage[], report: Report): void;
}

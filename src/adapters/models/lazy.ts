import type { Model, ModelFunction } from "../../core/state/model.js";
import type { Settings } from "../../core/state/settings.js";
import { toGenerate } from "./generate.js";

/** A model, and the settings that are known only once it is loaded. */
interface LoadedModel extends Partial<Pick<Settings, "summaryContextWindow" | "summaryTimeout">> {
  model: Exclude<Model, "extractive">;
}

const LOAD = Symbol("load");

/**
 * A model that is loaded once, when the first summary is needed. `summaryTimeout` does not cover the load. An error
 * that `load` throws fails the turn, whatever `onModelError` says. Not public.
 */
export function lazyModel(load: () => Promise<LoadedModel>): ModelFunction {
  let loading: Promise<LoadedModel> | undefined;
  const loadOnce = (): Promise<LoadedModel> => (loading ??= load());
  const call: ModelFunction = async (request) => toGenerate((await loadOnce()).model)(request);
  return Object.assign(call, { [LOAD]: loadOnce });
}

/** Resolves to nothing for a model that is not lazy. */
export async function loadIfLazy(model: Model): Promise<LoadedModel | undefined> {
  return Object(model)[LOAD]?.();
}

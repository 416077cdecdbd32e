import { computed, type Signal, signal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useId } from "preact/hooks";
import type { PageFailure, PagePrice } from "../../src/server/page/protocol.js";
import { type PricedModel, pairPrices } from "../../src/tools/replay/cost.js";
import { perMillion } from "../../src/tools/replay/format.js";
import { call, failureOf } from "../api.js";
import { explain } from "../failures/explain.js";
import { scene } from "../scene.js";
import { language } from "../texts/index.js";
import { replayTexts } from "./texts.js";

/** A model's name as it is typed, and what the price list said of it. */
interface Lookup {
  name: string;
  found?: PricedModel | undefined;
  unknown?: boolean;
  error?: PageFailure;
}

const PAUSE_MILLISECONDS = 300;

const agent = signal<Lookup>({ name: "" });
const summary = signal<Lookup>({ name: "" });
/** The price of the model that wrote the summaries on screen. */
const author = computed(() => scene.value?.price);
export const prices = computed(() => pairPrices(agent.value.found, summary.value.found ?? author.value));

async function lookUp(lookup: Signal<Lookup>): Promise<void> {
  const { name } = lookup.value;
  const answer = await call<PagePrice>(`page/price?model=${encodeURIComponent(name)}`).then(
    ({ found }) => ({ found, unknown: !found }),
    (error: unknown) => ({ error: failureOf(error) }),
  );
  if (lookup.value.name === name) lookup.value = { name, ...answer };
}

function ratesOf({ name, tariff: [{ input, cacheRead, output }] }: PricedModel): string {
  const price = (rate: number): string => perMillion(rate, language.value);
  return replayTexts.value.rates(name, price(input), price(cacheRead), price(output));
}

interface FieldProps {
  label: string;
  lookup: Signal<Lookup>;
  /** The model that an empty field stands for. */
  assumed: PricedModel | undefined;
}

function ModelField({ label, lookup, assumed }: FieldProps): VNode {
  const id = useId();
  const { name, unknown, error } = lookup.value;
  const found = name.trim() ? lookup.value.found : assumed;
  useEffect(() => {
    const timer = name.trim() ? setTimeout(() => lookUp(lookup), PAUSE_MILLISECONDS) : undefined;
    return () => clearTimeout(timer);
  }, [name]);
  const fault = unknown ? replayTexts.value.unknownModel : error && explain(error);
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        value={name}
        placeholder={assumed?.name}
        maxLength={256}
        autocapitalize="off"
        spellcheck={false}
        aria-describedby={`${id}-hint`}
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        onInput={({ currentTarget }) => {
          lookup.value = { name: currentTarget.value };
        }}
      />
      <small id={`${id}-hint`} class={fault ? "error" : ""} aria-live="polite">
        {found ? ratesOf(found) : fault}
      </small>
    </div>
  );
}

export function PriceFields(): VNode {
  const t = replayTexts.value;
  return (
    <div class="price-fields">
      <ModelField label={t.agentModel} lookup={agent} assumed={prices.value?.agent} />
      <ModelField label={t.summaryModel} lookup={summary} assumed={prices.value?.summary} />
    </div>
  );
}

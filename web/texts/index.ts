import { computed, signal } from "@preact/signals";
import { recall, remember } from "../storage.js";
import { en } from "./en.js";
import { es } from "./es.js";

export type Language = "en" | "es";

const preferred = [recall("localStorage", "language"), ...navigator.languages].find((tag) => /^e[ns]\b/.test(tag));

export const language = signal<Language>(preferred?.startsWith("es") ? "es" : "en");
export const texts = computed(() => ({ en, es })[language.value]);
const numbers = computed(() => new Intl.NumberFormat(language.value));
const dates = computed(() => new Intl.DateTimeFormat(language.value, { dateStyle: "medium", timeStyle: "short" }));

language.subscribe((chosen) => {
  document.documentElement.lang = chosen;
});

export function chooseLanguage(chosen: Language): void {
  language.value = chosen;
  remember("localStorage", "language", chosen);
}

export function number(value: number): string {
  return numbers.value.format(value);
}

export function dateTime(milliseconds: number): string {
  return dates.value.format(milliseconds);
}

// How the CLI, the report and the page write figures. Rounding never shows a saving that is not there.

/** Arithmetic on prices leaves noise in the last digits, which must not be rounded up to a whole step. */
const hundredths = (ratio: number): number => Number((100 * ratio).toFixed(6));

/** A saving as a percentage, rounded down. */
export function percent(part: number, whole: number, locale = "en"): string {
  return (Math.floor(hundredths(part / Math.max(1, whole))) / 100).toLocaleString(locale, { style: "percent" });
}

/** A cost against the whole history, as it is shown: rounded up to two decimals. */
export function roundRatio(ratio: number): number {
  return Math.ceil(hundredths(ratio)) / 100;
}

export function times(ratio: number, locale = "en"): string {
  return `${roundRatio(ratio).toLocaleString(locale, { minimumFractionDigits: 2 })}×`;
}

/** One chat may cost less than a cent. */
export function dollars(amount: number, locale = "en"): string {
  const digits = amount > 0 && amount < 1 ? { minimumSignificantDigits: 3, maximumSignificantDigits: 3 } : {};
  return amount.toLocaleString(locale, { style: "currency", currency: "USD", ...digits });
}

/** The price of a million tokens. */
export function perMillion(rate: number, locale = "en"): string {
  return (rate * 1e6).toLocaleString(locale, { style: "currency", currency: "USD", maximumFractionDigits: 4 });
}

/** Makes text safe inside HTML or SVG, and inside a quoted attribute. */
export function escapeMarkup(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

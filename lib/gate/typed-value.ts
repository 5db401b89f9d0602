import Big from "big.js";
import { decimalOf } from "./decimal";
import type { Json } from "./json";
import { majorUnits, type Currency } from "./money";

/** A typed value, or what is wrong with it. */
export type Reading = { value: Json } | { problem: string };

/** An amount as a person would type it: in the currency's main unit, with its usual decimals. */
export function typedAmount(value: Json | undefined, currency?: Currency): string {
  const amount = majorUnits(value, currency);
  if (!amount) return typeof value === "string" ? value : "";
  return currency && amount.round(currency.decimals).eq(amount)
    ? amount.toFixed(currency.decimals)
    : amount.toFixed();
}

/** An amount as a person types it, in the form and the units of the one that it replaces. */
export function readAmount(text: string, like: Json | undefined, currency?: Currency): Reading {
  const typed = decimalOf(text.trim().replace(/^\./, "0."));
  if (!typed)
    return { problem: "must be a number such as 140.50, with no comma or sign for the currency" };
  if (currency && !typed.round(currency.decimals).eq(typed)) {
    return { problem: `can have at most ${currency.decimals} decimals in ${currency.code}` };
  }
  const amount = currency?.minorUnits ? typed.times(`1e${currency.decimals}`) : typed;
  if (typeof like === "string") {
    const decimals = like.split(".")[1]?.length ?? 0;
    return {
      value: amount.round(decimals).eq(amount) ? amount.toFixed(decimals) : amount.toFixed(),
    };
  }
  const value = amount.toNumber();
  return new Big(value).eq(amount)
    ? { value }
    : { problem: "has more digits than a JSON number holds" };
}

/** Null has no type to keep, and mixed line ends would not come back from a browser as they were. */
export function isEditable(value: Json): boolean {
  if (typeof value !== "string") return value !== null;
  return !value.includes("\r") || !/\r(?!\n)|(?<!\r)\n/.test(value);
}

/** Text from a form, as a value of the same type as the one that it replaces. */
export function readValue(text: string, like: Json, currency?: Currency): Reading {
  if (typeof like === "number" || (currency && decimalOf(like)))
    return readAmount(text, like, currency);
  if (typeof like === "boolean") return { value: text === "true" };
  if (!isEditable(like)) return { problem: "cannot be edited as text" };
  // A browser sends every line end as \n, whichever the text had.
  if (typeof like === "string")
    return { value: like.includes("\r") ? text.replace(/\r?\n/g, "\r\n") : text };
  if (!Array.isArray(like)) return { problem: "cannot be edited as text" };
  const lines = text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  const items = lines.map((line) => readValue(line, like[0] ?? ""));
  const values = items.flatMap((item) => ("value" in item ? [item.value] : []));
  return items.find((item) => "problem" in item) ?? { value: values };
}

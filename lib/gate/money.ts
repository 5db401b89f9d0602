import type Big from "big.js";
import type { Field } from "./action-type";
import { decimalOf } from "./decimal";
import { valueAt } from "./path";

export interface Currency {
  code: string;
  decimals: number;
  /** Amounts count the smallest unit: 2500 is $25.00. */
  minorUnits: boolean;
}

/** ISO 4217's exceptions to two decimals. Intl's own table differs, for the forint and others. */
const unusualDecimals: [number, string][] = [
  [0, "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF"],
  [3, "BHD IQD JOD KWD LYD OMR TND"],
  [4, "CLF UYW"],
];
const known = new Set(Intl.supportedValuesOf("currency"));

/** A field's `currency` is a code, or the path of one. */
export function currencyOf(
  { currency = "", minorUnits = false }: Field,
  scope: unknown,
): Currency | undefined {
  const named = currency.includes(".") ? valueAt(scope, currency) : currency;
  if (typeof named !== "string" || !/^[a-z]{3}$/i.test(named)) return undefined;
  const code = named.toUpperCase();
  if (!known.has(code)) return undefined;
  const decimals = unusualDecimals.find(([, codes]) => codes.includes(code))?.[0] ?? 2;
  return { code, decimals, minorUnits };
}

export function majorUnits(value: unknown, currency: Currency | undefined): Big | undefined {
  const amount = decimalOf(value);
  return currency?.minorUnits ? amount?.times(`1e-${currency.decimals}`) : amount;
}

// Making one costs far more than using it.
const formats = new Map<string, Intl.NumberFormat>();

/** As in "$25.00". It never rounds: digits beyond the currency's own stay. */
export function formatMoney(value: unknown, currency: Currency | undefined): string | undefined {
  const amount = majorUnits(value, currency);
  if (!currency || !amount?.round(20).eq(amount)) return undefined;
  const format =
    formats.get(currency.code) ??
    new Intl.NumberFormat("en", {
      style: "currency",
      currency: currency.code,
      minimumFractionDigits: currency.decimals,
      maximumFractionDigits: 20,
    });
  formats.set(currency.code, format);
  return format.format(amount.toFixed() as Intl.StringNumericLiteral);
}

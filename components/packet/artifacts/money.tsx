import type { ReactNode } from "react";
import type { Field } from "@/lib/gate/action-type";
import type { Json } from "@/lib/gate/json";
import { currencyOf, formatMoney } from "@/lib/gate/money";
import type { Scope } from "@/lib/gate/scope";
import { Tag } from "../../ui/tag";
import { Value } from "../value";

export function Money({
  value,
  field,
  scope,
}: {
  value: Json;
  field: Field;
  scope: Scope;
}): ReactNode {
  const currency = currencyOf(field, scope);
  const text = formatMoney(value, currency);
  if (!text || !currency) {
    return (
      <div>
        <Value value={value} />{" "}
        <Tag tone="warn">{currency ? "not a plain amount" : "currency not recognised"}</Tag>
      </div>
    );
  }
  return (
    <div>
      <b className="font-semibold wrap-anywhere tabular-nums">{text}</b>{" "}
      {!text.includes(currency.code) && currency.code}
      {currency.minorUnits && (
        <span className="text-soft"> (sent as {JSON.stringify(value)} in minor units)</span>
      )}
      {text.startsWith("-") && (
        <>
          {" "}
          <Tag tone="warn">negative</Tag>
        </>
      )}
    </div>
  );
}

import type { ReactNode } from "react";
import { impactOf, type Definition } from "@/lib/gate/action-type";
import { defaultReview } from "@/lib/gate/rule";
import { describeDuration } from "@/lib/gate/rule-words";
import type { OfferedRule } from "@/lib/policy/answer-preset";
import { Disclosure } from "../ui/disclosure";
import { Notice } from "../ui/notice";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";

export function OfferedRuleDetails({ rule, sentence, stop, replaces }: OfferedRule): ReactNode {
  const { reason, expires, reviewEvery = defaultReview } = rule;
  return (
    <>
      <p>
        <Text>{sentence}</Text>
      </p>
      {reason && (
        <p className="text-sm text-soft">
          Reason given: <Text>{reason}</Text>
        </p>
      )}
      {stop && (
        <p className="text-sm text-soft">
          You own it. It needs a review every {describeDuration(reviewEvery)}, expires on {expires},
          and stops after {stop}.
        </p>
      )}
      {replaces && (
        <Notice tone="warn">
          <b>It would replace:</b> <Text>{replaces}</Text>
        </Notice>
      )}
    </>
  );
}

export function OfferedTypeDetails(type: Definition): ReactNode {
  const impact = impactOf(type);
  const fields = Object.entries(type.fields ?? {});
  const lenient = fields.filter(
    ([, { change, secret }]) => secret === true || (change && change !== "material"),
  );
  return (
    <>
      <p className="flex flex-wrap items-center gap-x-2">
        <Tag tone={impact === "read" ? "accent" : "plain"}>{impact}</Tag>
        {type.consequence && <Text>{type.consequence}</Text>}
      </p>
      {lenient.length > 0 && (
        <p className="text-sm text-warn">
          Hidden from reviewers, or free to change after approval:{" "}
          <Text>{lenient.map(([path]) => path).join(", ")}</Text>
        </p>
      )}
      <div className="text-sm text-soft">
        <Disclosure summary="The whole definition">
          <pre className="rounded-lg bg-page p-3 font-mono text-ink">
            <Text>{JSON.stringify(type, null, 2)}</Text>
          </pre>
        </Disclosure>
      </div>
    </>
  );
}

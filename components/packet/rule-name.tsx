import Link from "next/link";
import type { ReactNode } from "react";
import type { Finding } from "@/lib/gate/rule";
import { ruleUrl } from "../rules/rule-url";
import { LongText } from "../ui/folded";
import { Text } from "../ui/text";

export interface Linked {
  /** Whether the viewer may open a rule's page. */
  linked: boolean;
}

export function RuleName({
  name,
  version,
  linked,
}: { name: string; version?: number } & Linked): ReactNode {
  return (
    <>
      {linked ? (
        <Link href={ruleUrl(name)} prefetch={false} className="font-semibold link">
          <Text>{name}</Text>
        </Link>
      ) : (
        <b className="font-semibold">
          <Text>{name}</Text>
        </b>
      )}
      {version && `, version ${version}`}
    </>
  );
}

/** The gate's own sentence, which starts with the rule's name. */
export function FindingText({
  finding: { name, message, detail },
  linked,
}: { finding: Finding } & Linked): ReactNode {
  const rest = message.slice(`The rule ${name} `.length);
  return (
    <>
      The rule <RuleName {...{ name, linked }} />{" "}
      <LongText first={600}>{detail ? `${rest} ${detail}` : rest}</LongText>
    </>
  );
}

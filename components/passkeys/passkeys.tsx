import type { ReactNode } from "react";
import type { PasskeySummary } from "@/lib/people/passkeys";
import { Notice } from "../ui/notice";
import { Part } from "../ui/part";
import { AddPasskey } from "./add-passkey";
import { PasskeyRow } from "./passkey-row";

export function Passkeys({
  passkeys,
  whyNot,
  ...adding
}: {
  passkeys: PasskeySummary[];
  whyNot?: string;
  isFresh: boolean;
  packetId?: string;
}): ReactNode {
  return (
    <Part title="Passkeys" lead="They confirm approvals that take step-up.">
      {passkeys.length > 0 && (
        <ul aria-label="Passkeys" className="divide-y rounded-xl border">
          {passkeys.map((passkey) => (
            <PasskeyRow key={passkey.id} {...passkey} />
          ))}
        </ul>
      )}
      {whyNot ? (
        <Notice tone="warn">{whyNot}</Notice>
      ) : (
        <AddPasskey isFirst={passkeys.length === 0} {...adding} />
      )}
    </Part>
  );
}

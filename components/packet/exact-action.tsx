import type { ReactNode } from "react";
import type { Packet } from "@/lib/packet/packet";
import { Disclosure } from "../ui/disclosure";
import { RawJson } from "./artifacts";

export function ExactAction({
  packet: { proposal, sheet, profile, typeVersion },
}: {
  packet: Packet;
}): ReactNode {
  const { digest, mode } = proposal;
  return (
    <div className="text-sm text-soft">
      <Disclosure
        summary={
          <>
            Exact action and digest{" "}
            <code className="font-mono">
              {digest.slice(0, 4)}…{digest.slice(-4)}
            </code>
          </>
        }
      >
        <p className="wrap-anywhere">
          SHA-256 <code className="font-mono">{digest}</code>
        </p>
        <RawJson
          sheet={sheet}
          more={JSON.stringify({ mode, actionTypeVersion: typeVersion, profile })}
        />
      </Disclosure>
    </div>
  );
}

import type { ReactNode } from "react";
import type { Packet } from "@/lib/proposals/packet";
import { Disclosure } from "../ui/disclosure";
import { RawJson } from "./raw-json";

export function ExactAction({ packet: { proposal, request } }: { packet: Packet }): ReactNode {
  const { digest } = proposal;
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
          json={JSON.stringify({
            action: request.action,
            facts: request.facts,
            mode: proposal.mode,
            profile: request.profile,
          })}
        />
      </Disclosure>
    </div>
  );
}

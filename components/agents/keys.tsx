import { KeyRound } from "lucide-react";
import { useState, type ReactNode } from "react";
import { addKeyAction, replaceKeyAction, revokeKeyAction } from "@/app/(signed-in)/agents/actions";
import type { KeyScope } from "@/lib/agents/keys";
import type { AgentSummary, KeySummary } from "@/lib/agents/manage-agents";
import { day, hour, minute } from "@/lib/gate/clocks";
import { listed } from "@/lib/gate/differences";
import type { PinnedKeys } from "@/lib/rules/pinned-keys";
import { Button } from "../ui/button";
import { ConfirmForm } from "../ui/confirm-form";
import { Select } from "../ui/field";
import { Notice } from "../ui/notice";
import { Options } from "../ui/options";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { usePanels } from "../ui/use-panels";
import type { IssuedKey } from "./new-key";

const scopes: Record<KeyScope, string> = {
  both: "Propose and execute",
  propose: "Propose only",
  execute: "Execute only",
};

const overlaps = {
  "At once": 0,
  "In 15 minutes": 15 * minute,
  "In an hour": hour,
  "In a day": day,
  "In a week": 7 * day,
};

interface Issues {
  pinned: PinnedKeys;
  onKey: (issued: IssuedKey) => void;
}

function PinWarning({ rules = [] }: { rules?: string[] }): ReactNode {
  if (rules.length === 0) return null;
  return (
    <Notice tone="warn">
      <b>A person will be asked about calls with the new key,</b> until you pin these rules to it:{" "}
      <Text>{listed([...new Set(rules)], String)}</Text>.
    </Notice>
  );
}

export function KeyList({ agent, pinned, onKey }: { agent: AgentSummary } & Issues): ReactNode {
  if (agent.keys.length === 0) {
    return <p className="text-sm text-warn">It has no key, so it cannot call Countersign.</p>;
  }
  return (
    <ul aria-label="Keys" className="grid grid-cols-1 gap-1.5">
      {agent.keys.map((one) => (
        <KeyRow key={one.id} summary={one} {...{ agent, pinned, onKey }} />
      ))}
    </ul>
  );
}

function KeyRow({
  agent: { name, may },
  summary: { id: keyId, hint, scope, createdAt, expiresAt },
  pinned,
  onKey,
}: { agent: AgentSummary; summary: KeySummary } & Issues): ReactNode {
  const { open, close, opener } = usePanels<"replace" | "revoke">();
  return (
    <li className="grid grid-cols-1 gap-2 rounded-lg border py-1.5 pr-1.5 pl-3">
      <div className="flex flex-wrap items-center gap-2">
        <p className="mr-auto flex flex-wrap items-center gap-x-2 text-sm text-soft">
          <KeyRound aria-hidden className="size-3.5" />
          <span>
            Key ending in <code className="text-ink">{hint}</code>
          </span>
          <Tag>{scopes[scope]}</Tag>
          {expiresAt ? (
            <Tag tone="warn">
              Replaced, works until <Time at={expiresAt} />
            </Tag>
          ) : (
            <span>
              Made <Time at={createdAt} />
            </span>
          )}
        </p>
        {may.manageKeys && (
          <div className="flex gap-2">
            {!expiresAt && (
              <Button small {...opener("replace")}>
                Replace key
              </Button>
            )}
            <Button small {...opener("revoke")}>
              Revoke
            </Button>
          </div>
        )}
      </div>
      {open === "replace" && (
        <ConfirmForm
          confirm="Confirm new key"
          send={({ text }) =>
            replaceKeyAction({ name, keyId, overlapSeconds: Number(text("overlap")) })
          }
          onDone={(issued) => onKey({ name, ...issued })}
          onClose={close}
        >
          <Select
            label="The old key stops working"
            hint="An overlap gives you time to deploy the new one."
            name="overlap"
            className="sm:max-w-xs"
          >
            {Object.entries(overlaps).map(([when, seconds]) => (
              <option key={when} value={seconds}>
                {when}
              </option>
            ))}
          </Select>
          <PinWarning rules={pinned[keyId]} />
        </ConfirmForm>
      )}
      {open === "revoke" && (
        <ConfirmForm
          confirm="Confirm revoking"
          look="bad"
          send={() => revokeKeyAction({ name, keyId })}
          onClose={close}
        >
          <p>This key stops working at once, and for good. The agent’s proposals stay open.</p>
        </ConfirmForm>
      )}
    </li>
  );
}

export function AddKey({
  agent: { name, keys },
  pinned,
  onKey,
  onClose,
}: { agent: AgentSummary; onClose: () => void } & Issues): ReactNode {
  const [scope, setScope] = useState<KeyScope>("both");
  return (
    <ConfirmForm
      confirm="Confirm new key"
      send={() => addKeyAction({ name, scope })}
      onDone={(issued) => onKey({ name, ...issued })}
      onClose={onClose}
    >
      <Options
        label="The key may"
        hint="To execute is to redeem a grant and report its outcome. The SDK, the proxy and the hook need both."
        className="sm:max-w-xs"
        words={scopes}
        value={scope}
        onPick={(picked = "both") => setScope(picked)}
        autoFocus
      />
      {scope !== "execute" && <PinWarning rules={keys.flatMap(({ id }) => pinned[id] ?? [])} />}
    </ConfirmForm>
  );
}

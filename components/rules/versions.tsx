import { Fragment, type ReactNode } from "react";
import type { Piece, RuleVersion } from "@/lib/policy/rule-versions";
import { SavedBy } from "../action-types/editor-header";
import { Text } from "../ui/text";

export function Versions({ versions }: { versions: RuleVersion[] }): ReactNode {
  return (
    <ol aria-label="Versions" className="divide-y rounded-xl border">
      {versions.map(({ changes, ...saved }) => (
        <li key={saved.version} className="grid grid-cols-1 gap-1 px-4 py-2.5">
          <p className="text-soft">
            <b className="font-semibold text-ink">Version {saved.version}</b>,{" "}
            <SavedBy {...saved} />
          </p>
          {changes?.length ? (
            <dl className="grid grid-cols-[5.5rem_minmax(0,1fr)] gap-x-3 gap-y-0.5 text-sm">
              {changes.map(({ part, pieces }) => (
                <Fragment key={part}>
                  <dt className="text-soft">{part}</dt>
                  <dd>{pieces.map(draw)}</dd>
                </Fragment>
              ))}
            </dl>
          ) : (
            <p className="text-sm text-soft">
              {changes
                ? "It reads the same as the version before."
                : "This change concerns a version that did not reach your agents."}
            </p>
          )}
        </li>
      ))}
    </ol>
  );
}

function draw({ value, added, removed }: Piece, index: number): ReactNode {
  if (!added && !removed) return <Text key={index}>{value}</Text>;
  const [Mark, look] = added
    ? (["ins", "bg-good-wash text-good"] as const)
    : (["del", "bg-bad-wash text-bad"] as const);
  return (
    <Mark key={index} className={`rounded px-0.5 ${look}`}>
      <Text>{value}</Text>
    </Mark>
  );
}

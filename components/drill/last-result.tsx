import type { ReactNode } from "react";
import { held, refusalsIn, type Finding } from "@/lib/drill/findings";
import type { LastDrill } from "@/lib/drill/last-drill";
import { Notice } from "../ui/notice";
import { Section } from "../ui/page";
import { Tag } from "../ui/tag";
import { Time } from "../ui/time";
import { counted } from "../ui/words";

const command = <code className="font-mono text-sm whitespace-nowrap">countersign drill</code>;

export function LastResult({ last }: { last?: LastDrill }): ReactNode {
  return (
    <Section title="Last result">
      <Summary last={last} />
      {last?.findings && (
        // The page has no control, so a keyboard needs this stop to scroll it.
        <ul tabIndex={0} aria-label="Drills" className="divide-y rounded-xl border">
          {last.findings.map((finding) => (
            <FindingRow key={finding.name} {...finding} />
          ))}
        </ul>
      )}
    </Section>
  );
}

function Summary({ last }: { last?: LastDrill }): ReactNode {
  if (!last) {
    return (
      <Notice tone="plain">
        <b>No drill has been run.</b> Run {command} on the server. It takes seconds, and tells
        nobody.
      </Notice>
    );
  }
  const { at, findings } = last;
  if (!findings) {
    return (
      <Notice tone="warn">
        <b>The last drill has no result</b> (<Time at={at} />
        ). It is still running, or was cut short. Run {command} again.
      </Notice>
    );
  }
  const misses = findings.filter((finding) => !held(finding)).length;
  return misses > 0 ? (
    <Notice tone="bad">
      <b>
        {misses} of {findings.length} drills missed
      </b>{" "}
      (<Time at={at} />
      ). Do not rely on this installation until {command} passes.
    </Notice>
  ) : (
    <Notice tone="good">
      <b>All {findings.length} drills held</b> (<Time at={at} />
      ). To repeat them, run {command} on the server.
    </Notice>
  );
}

function FindingRow(finding: Finding): ReactNode {
  const { name, expected, observed } = finding;
  const ok = held(finding);
  return (
    <li
      aria-label={name}
      className="grid grid-cols-[1fr_auto] items-start gap-x-4 gap-y-0.5 px-4 py-2.5"
    >
      <b className="font-semibold first-letter:uppercase">{name}</b>
      <Tag tone={ok ? "good" : "bad"}>{ok ? "Held" : "Missed"}</Tag>
      <p className="col-span-full text-sm text-soft">
        {counted(expected.effects, "effect")} expected, {observed.effects} observed. Refusals:{" "}
        <Codes>{refusalsIn(observed)}</Codes>
        {!ok && (
          <>
            , where the drill expected <Codes>{refusalsIn(expected)}</Codes>
          </>
        )}
      </p>
    </li>
  );
}

function Codes({ children }: { children: string }): ReactNode {
  return <span className="font-mono text-xs">{children}</span>;
}

import type { ReactNode } from "react";
import type { ChannelSummary, LogEntry } from "@/lib/notifications/log";
import { Disclosure } from "../ui/disclosure";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { counted } from "../ui/words";

const topics: Record<LogEntry["topic"], string> = {
  checkpoint: "Checkpoint",
  ...{
    asked: "Request",
    reminder: "Reminder",
    stuck: "Nobody can decide",
    unknown: "Unknown outcome",
  },
  ...{ incident: "Incident", rule: "Rule", operator: "Operator's change", passkey: "Passkey" },
  ...{ test: "Test", event: "Event", update: "Update" },
};

const statuses = [
  { status: "sent", word: "sent", tone: "good" },
  { status: "pending", word: "waiting", tone: "warn" },
  { status: "failed", word: "given up", tone: "bad" },
  { status: "skipped", word: "no longer needed", tone: "plain" },
] as const;

function Entry({
  at,
  topic,
  type,
  about,
  to,
  status,
  attempts,
  dueAt,
  problem,
}: LogEntry): ReactNode {
  const { word, tone } = statuses.find((one) => one.status === status) ?? statuses[0];
  return (
    <li className="grid grid-cols-[1fr_auto] items-start gap-x-3 py-1.5">
      <p className="min-w-0 wrap-anywhere">
        <span className="font-medium">{type ?? topics[topic]}</span>
        <Text>{`${to ? ` to ${to}` : ""}${about ? `: ${about}` : ""}`}</Text>
      </p>
      <p className="flex flex-wrap justify-end gap-x-2 text-soft">
        <Tag tone={tone}>{word}</Tag> <Time at={at} />
      </p>
      {problem && (
        <p className="col-span-2 wrap-anywhere text-soft">
          <Text>{problem}</Text> {counted(attempts, "attempt")}
          {status === "pending" && (
            <>
              , and the next at <Time at={dueAt} />
            </>
          )}
          .
        </p>
      )}
    </li>
  );
}

export function DeliveryLog({ counts, log }: ChannelSummary): ReactNode {
  if (log.length === 0) return <p className="text-sm text-soft">Nothing has been sent yet.</p>;
  const tally = statuses.flatMap(({ status, word }) =>
    counts[status] ? `${counts[status].toLocaleString("en")} ${word}` : [],
  );
  return (
    <Disclosure
      summary={
        <span className="text-sm">
          Delivery log <span className="text-soft">{tally.join(", ")}</span>
        </span>
      }
    >
      <ol aria-label="Delivery log" className="divide-y text-sm">
        {log.map((entry) => (
          <Entry key={entry.id} {...entry} />
        ))}
      </ol>
    </Disclosure>
  );
}

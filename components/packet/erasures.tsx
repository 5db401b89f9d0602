import type { ReactNode } from "react";
import type { Erasures as Erased } from "@/lib/packet/erasures";
import type { ErasedPart, Moment } from "@/lib/packet/timeline";
import { Notice } from "../ui/notice";
import { Text } from "../ui/text";
import { Time } from "../ui/time";

export const erasedWords: Record<ErasedPart, string> = {
  content: "All content",
  evidence: "The agent’s note and evidence",
  state: "The agent’s run state",
  feedback: "What the agent was told",
};

export function causeOfErasure({ code, erased }: Moment): string {
  if (code === "request") return "on request";
  return erased === "state" ? "as it was no longer to be kept" : "as its retention period was over";
}

/** What is gone, when it went, and by whose hand. */
export function Erasures({ erasures: { whole, moments } }: { erasures: Erased }): ReactNode {
  const unexplained = whole && !moments.some(({ erased }) => erased === "content");
  if (!whole && moments.length === 0) return null;
  return (
    <Notice tone={unexplained ? "bad" : "plain"}>
      {unexplained && (
        <p>
          <b>Its content is gone, and the log records no erasure of it.</b> Tell an admin.
        </p>
      )}
      {moments.map((moment, index) => (
        <p key={index}>
          <b>{moment.erased && erasedWords[moment.erased]} erased</b> at <Time at={moment.at} /> by{" "}
          <Text>{moment.by ?? "Countersign"}</Text>, {causeOfErasure(moment)}.
        </p>
      ))}
      {whole && (
        <p>
          The action, its facts, sentences, notes, evidence and results are gone. Who did what and
          when remains.
        </p>
      )}
    </Notice>
  );
}

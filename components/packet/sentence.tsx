import type { ReactNode } from "react";
import type { Part } from "@/lib/gate/sentence";
import { Text } from "../ui/text";

/** The owner's words, with each value that the agent supplied set off from them. */
export function Sentence({ parts }: { parts: Part[] }): ReactNode {
  return parts.map(({ text, path }, index) =>
    path ? (
      <span
        key={index}
        title={`${path}, from the agent’s call`}
        className="rounded-md bg-ink/7 box-decoration-clone px-[0.2em]"
      >
        <Text>{text}</Text>
      </span>
    ) : (
      text
    ),
  );
}

import type { ReactNode } from "react";
import { LongText } from "../../ui/folded";
import { Tag } from "../../ui/tag";
import { shellWord } from "../../ui/words";

export function Code({ children }: { children: string }): ReactNode {
  return (
    <div
      dir="ltr"
      className="rounded-lg bg-page px-3 py-2 font-mono text-sm [tab-size:4] text-ink [&_bdi]:[unicode-bidi:normal]"
    >
      <LongText first={4000}>{children}</LongText>
    </div>
  );
}

/** A list of arguments is quoted as a shell would need it, so each one's edges show. */
export function Command({ command }: { command: string | string[] }): ReactNode {
  const isLine = typeof command === "string";
  return (
    <>
      <Code>{isLine ? command : command.map(shellWord).join(" ")}</Code>
      {isLine && /[;&|<>`\n]|\$\(/.test(command.trim()) && (
        <p>
          <Tag tone="warn">
            has shell operators, so it may run more than one command or write a file
          </Tag>
        </p>
      )}
    </>
  );
}

import type { ReactNode } from "react";
import type { ShownRequest } from "@/lib/gate/shown-request";
import { Notice } from "../ui/notice";
import { Text } from "../ui/text";
import { Code } from "./artifacts/code";

export function Request({ request }: { request: ShownRequest }): ReactNode {
  return "text" in request ? (
    <figure aria-label="Request" className="grid grid-cols-1 gap-1.5">
      <div className="rounded-lg border">
        <Code>{request.text}</Code>
      </div>
      <figcaption className="text-sm text-soft">
        Countersign adds the credential, which is never shown.
      </figcaption>
    </figure>
  ) : (
    <Notice tone="warn">
      <Text>{request.problem}</Text>
    </Notice>
  );
}

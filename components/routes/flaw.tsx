import type { ReactNode } from "react";
import { Notice } from "../ui/notice";
import { Text } from "../ui/text";

export function Flaw({ children }: { children?: string }): ReactNode {
  return (
    children && (
      <Notice tone="warn">
        <b>Nobody can satisfy this route:</b> <Text>{children}</Text>.{" "}
        {children.includes(" with a passkey ")
          ? "Ask them to add one in Settings, or let them sign in again instead."
          : "Add reviewers, or change who is asked."}
      </Notice>
    )
  );
}

import type { ReactNode } from "react";

/** An id, a hash or a key, whole at any width. */
export function Exact({ children }: { children: string }): ReactNode {
  return <code className="font-mono text-sm break-all whitespace-pre-wrap">{children}</code>;
}

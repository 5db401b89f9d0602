"use client";

import { Check, Copy } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { Button } from "./button";

export function Snippet({ label, children }: { label: string; children: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  const code = useRef<HTMLElement>(null);
  async function copy(): Promise<void> {
    // Without https there is no clipboard to write to, and the text is left selected instead.
    if (code.current) getSelection()?.selectAllChildren(code.current);
    if (!isSecureContext) return;
    await navigator.clipboard.writeText(children);
    setCopied(true);
  }
  return (
    <figure aria-label={label} className="min-w-0 rounded-lg border bg-page text-left">
      <figcaption className="flex items-center justify-between gap-2 border-b py-1 pr-1 pl-3 text-sm font-semibold text-soft">
        {label}
        <Button small onClick={() => void copy()} onBlur={() => setCopied(false)}>
          {copied ? <Check aria-hidden /> : <Copy aria-hidden />}
          {copied ? "Copied" : "Copy"}
        </Button>
      </figcaption>
      <pre tabIndex={0} className="overflow-x-auto p-3 font-mono text-sm">
        <code ref={code}>{children}</code>
      </pre>
    </figure>
  );
}

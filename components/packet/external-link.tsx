import { ArrowUpRight } from "lucide-react";
import type { ReactNode } from "react";
import { LongText } from "../ui/folded";

/** A link named by the host that it really leads to. Anything but http and https stays text. */
export function ExternalLink({ href }: { href: string }): ReactNode {
  const url = URL.canParse(href) ? new URL(href) : undefined;
  if (url?.protocol !== "https:" && url?.protocol !== "http:")
    return <LongText first={300}>{href}</LongText>;
  return (
    <>
      <a
        href={url.href}
        target="_blank"
        rel="noopener noreferrer nofollow"
        className="font-medium wrap-anywhere link"
      >
        {url.host}
        <ArrowUpRight aria-hidden className="inline size-3.5" />
      </a>{" "}
      <span className="text-soft">
        <LongText first={300}>{href}</LongText>
      </span>
    </>
  );
}

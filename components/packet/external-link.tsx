import { ArrowUpRight } from "lucide-react";
import type { ReactNode } from "react";
import { Text } from "../ui/text";

/** A link named by the host that it really leads to. Anything but http and https stays text. */
export function ExternalLink({ href }: { href: string }): ReactNode {
  const url = URL.canParse(href) ? new URL(href) : undefined;
  if (url?.protocol !== "https:" && url?.protocol !== "http:") return <Text>{href}</Text>;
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
        <Text>{href}</Text>
      </span>
    </>
  );
}

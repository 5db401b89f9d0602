import type { ReactNode } from "react";
import { Button } from "../ui/button";
import { Notice } from "../ui/notice";
import { Snippet } from "../ui/snippet";

export function OneTimeLink({
  email,
  url,
  onHide,
}: {
  email: string;
  url: string;
  onHide: () => void;
}): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-2">
      <Notice tone="good" role="status">
        <b>Send this link to {email}, and to nobody else.</b> Whoever opens it sets the password. It
        works once, for a day, and cannot be shown again.
      </Notice>
      <Snippet label="One-time link">{url}</Snippet>
      <Button small className="justify-self-start" onClick={onHide}>
        Hide the link
      </Button>
    </div>
  );
}

import { Lock, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "../ui/button";
import { Empty } from "../ui/empty";

export function NoAccess(): ReactNode {
  return (
    <Empty icon={Lock} title="Rules are for owners">
      <p>
        Writing one needs the owner or admin role, and auditors can read them. Ask an admin if you
        need a role.
      </p>
    </Empty>
  );
}

/** In the place of a rule's page or its editor. */
export function Refusal({ code, message }: { code: string; message: string }): ReactNode {
  const isMissing = code === "not_found";
  return (
    <Empty
      icon={isMissing ? SearchX : Lock}
      title={isMissing ? "Nothing is here for you" : "You cannot write this rule"}
    >
      <p>{message}</p>
      <ButtonLink href="/rules">All rules</ButtonLink>
    </Empty>
  );
}

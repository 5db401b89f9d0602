import { Lock, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "../ui/button";
import { Empty } from "../ui/empty";
import { ladderUrl } from "./ladder-url";

export function NoAccess(): ReactNode {
  return (
    <Empty icon={Lock} title="The ladder is for owners">
      <p>
        Owners see their own agents here, and auditors see all. Ask an admin if you need a role.
      </p>
    </Empty>
  );
}

export function NoRung({ children }: { children: string }): ReactNode {
  return (
    <Empty icon={SearchX} title="Nothing is here for you">
      <p>{children}</p>
      <ButtonLink href={ladderUrl()}>The whole ladder</ButtonLink>
    </Empty>
  );
}
